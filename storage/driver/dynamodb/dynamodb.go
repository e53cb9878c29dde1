// Package dynamodb keeps a blog in one on-demand table of Amazon DynamoDB, with
// consistent reads and conditional writes, and no transactions.
package dynamodb

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"

	"billet/storage"
	"billet/storage/driver/kit"
)

// Engine opens dynamodb:// stores.
var Engine = storage.Engine{
	Schemes:      []string{"dynamodb"},
	Example:      "dynamodb://billet?region=us-east-1",
	Options:      append([]string{"region", "endpoint", "profile"}, storage.TLSOptions...),
	SameDatabase: sameTable,
	Validate:     validate,
	Connect:      connect,
}

type driver struct {
	client      *dynamodb.Client
	http        *http.Client
	table, blog string
}

func connect(ctx context.Context, a storage.Address) (storage.Driver, error) {
	settings, err := loadSettings(ctx, a)
	if err != nil {
		return nil, err
	}
	tls, err := a.TLS(false)
	if err != nil {
		return nil, err
	}
	// The SDK's own transport has the certificates that AWS_CA_BUNDLE names.
	transport := settings.HTTPClient.(*awshttp.BuildableClient).GetTransport()
	d := &driver{http: kit.HTTPClient(transport, tls), table: a.Hosts[0], blog: a.Blog}
	d.client = dynamodb.NewFromConfig(settings, func(o *dynamodb.Options) {
		o.HTTPClient = d.http
		o.Retryer = retryer(retry.DefaultRetryables...)
		o.RetryMaxAttempts = 0
		if endpoint := a.Options.Get("endpoint"); endpoint != "" {
			o.BaseEndpoint = &endpoint
		}
	})
	// The AWS settings may name the endpoint too, so only now is it known.
	plain := d.endpoint().Scheme == "http"
	if plain && tls != nil {
		return nil, storage.Refusal(storage.ErrInvalid, errors.New("TLS needs an https:// endpoint"))
	}
	if !plain && a.Options.Get("tls") == "false" {
		return nil, storage.Refusal(storage.ErrInvalid, errors.New("tls=false needs an http:// endpoint"))
	}
	if _, err := d.Describe(ctx); err != nil {
		_ = d.Close()
		return nil, err
	}
	return &kit.Stepwise{Steps: d}, nil
}

// loadSettings looks where every AWS program does for what the URL leaves out.
func loadSettings(ctx context.Context, a storage.Address) (aws.Config, error) {
	options := []func(*config.LoadOptions) error{
		config.WithRegion(a.Options.Get("region")),
		config.WithSharedConfigProfile(a.Options.Get("profile")),
		config.WithHTTPClient(awshttp.NewBuildableClient()),
		config.WithLogger(logging.Nop{}), // it would write over the screen
	}
	if a.User != "" {
		keys := credentials.NewStaticCredentialsProvider(a.User, a.Password, "")
		options = append(options, config.WithCredentialsProvider(keys))
	}
	settings, err := config.LoadDefaultConfig(ctx, options...)
	if err == nil && settings.Region == "" {
		err = errors.New("neither region= nor the AWS settings name a region")
	}
	if err != nil {
		return settings, storage.Refusal(storage.ErrInvalid, err)
	}
	if _, err := settings.Credentials.Retrieve(ctx); err != nil {
		return settings, &storage.Error{
			Kind:   storage.ErrDenied,
			Reason: "found no AWS credentials: " + err.Error(),
			Next:   "run aws configure, or sign in again",
		}
	}
	return settings, nil
}

// retryer backs off within the callers' deadlines.
func retryer(retryables ...retry.IsErrorRetryable) aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.Retryables = retryables
		o.MaxAttempts = 10
		o.RateLimiter = ratelimit.None
		o.Backoff = retry.BackoffDelayerFunc(func(attempts int, _ error) (time.Duration, error) {
			return kit.Delay(attempts), nil
		})
	})
}

// atMostOnce is for a write that, repeated after a lost reply, would count twice
// or fail its own condition. Only a throttled one is known not to have applied.
func atMostOnce(o *dynamodb.Options) {
	o.Retryer = retryer(retry.RetryableErrorCode{Codes: retry.DefaultThrottleErrorCodes})
}

// The service's error codes.
const (
	conditionFailed = "ConditionalCheckFailedException"
	noSuchTable     = "ResourceNotFoundException"
	tableExists     = "ResourceInUseException"
	notValid        = "ValidationException"
	notImplemented  = "UnknownOperationException"
)

func code(err error) string {
	if failure, ok := errors.AsType[smithy.APIError](err); ok {
		return failure.ErrorCode()
	}
	return ""
}

// unless drops the error that has the code.
func unless(expected string, err error) error {
	if code(err) == expected {
		return nil
	}
	return explain(err)
}

func explain(err error) error {
	if unsent, ok := errors.AsType[*url.Error](err); ok {
		return unsent // without the SDK's long preamble
	}
	failure, ok := errors.AsType[smithy.APIError](err)
	if !ok {
		return err
	}
	switch failure.ErrorCode() {
	case "AccessDeniedException", "UnrecognizedClientException",
		"ExpiredTokenException", "MissingAuthenticationTokenException":
		return storage.Refusal(storage.ErrDenied, failure)
	case "InvalidSignatureException", "IncompleteSignatureException":
		// Their messages go on to quote the request, with its session token.
		reason, _, _ := strings.Cut(failure.Error(), ". ")
		return storage.Refusal(storage.ErrDenied, errors.New(reason))
	case notValid:
		return storage.Refusal(storage.ErrInvalid, failure)
	}
	return err
}

func (d *driver) BatchSize() int { return 25 }

func (d *driver) Close() error {
	d.http.CloseIdleConnections()
	return nil
}

// endpoint is empty if the SDK chooses it.
func (d *driver) endpoint() url.URL {
	endpoint, _ := url.Parse(aws.ToString(d.client.Options().BaseEndpoint)) // the first call refuses a bad one
	return *cmp.Or(endpoint, &url.URL{})
}

func (d *driver) Describe(ctx context.Context) (storage.Info, error) {
	info := storage.Info{
		Engine:     "DynamoDB",
		Version:    "API " + dynamodb.ServiceAPIVersion,
		Durability: "stored in several zones of the region",
	}
	host := new(d.endpoint()).Hostname()
	amazon := func(domain string) bool { return strings.HasSuffix(host, domain) }
	if host != "" && !slices.ContainsFunc([]string{".amazonaws.com", ".amazonaws.com.cn", ".api.aws"}, amazon) {
		info.Emulator = true
		info.Durability = "accepted by an emulator, which doesn't say if it writes to disk"
	}
	_, err := d.client.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: &d.table})
	return info, unless(noSuchTable, err)
}
