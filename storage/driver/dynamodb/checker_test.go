package dynamodb

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"billet/storage"
	"billet/storage/storagetest"
)

// checker is the transport of a proxy before the emulator. It does what AWS
// does and the emulator doesn't: check signatures and limits, and be busy.
type checker struct {
	t        *testing.T
	emulator *http.Transport
	// address and url lead through the checker; secureURL does so by TLS.
	address        storage.Address
	url, secureURL string
	// busy throttles every third request, and answers the others in part.
	busy atomic.Bool
	// losing turns the reply to each conditional put and each add into a 500.
	losing atomic.Bool

	mu     sync.Mutex
	counts map[string]int
}

func newChecker(t *testing.T) *checker {
	address, err := storage.Engines{Engine}.Parse(storagetest.Server(t, "dynamodb"))
	storagetest.Must(t, err)
	emulator, err := url.Parse(address.Options.Get("endpoint"))
	storagetest.Must(t, err)
	c := &checker{t: t, emulator: &http.Transport{MaxIdleConnsPerHost: 64}, address: address, counts: map[string]int{}}
	proxy := httputil.NewSingleHostReverseProxy(emulator)
	proxy.Transport, proxy.ErrorLog = c, log.New(io.Discard, "", 0)
	plain, secure := httptest.NewServer(proxy), httptest.NewUnstartedServer(proxy)
	secure.Config.ErrorLog = proxy.ErrorLog
	secure.StartTLS()
	t.Cleanup(func() { plain.Close(); secure.Close(); c.emulator.CloseIdleConnections() })

	ca := filepath.Join(t.TempDir(), "ca.pem")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	storagetest.Must(t, os.WriteFile(ca, certificate, 0o600))
	address.Options.Set("endpoint", secure.URL)
	c.secureURL = address.URL() + "&ca=" + url.QueryEscape(ca)
	address.Options.Set("endpoint", plain.URL)
	c.url = address.URL()
	return c
}

func (c *checker) note(event string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts[event]++
	return c.counts[event]
}

func (c *checker) count(event string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.counts[event]
}

func (c *checker) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	_, operation, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	c.note(operation)
	if !c.signed(r, body) {
		return refusal(http.StatusBadRequest, "InvalidSignatureException"), nil
	}
	if err := checkLimits(operation, body); err != nil {
		c.t.Errorf("AWS would refuse this %s: %v", operation, err)
	}
	var unprocessed object
	if c.busy.Load() {
		if n := c.note("request"); n%3 == 0 {
			codes := []string{"ThrottlingException", "ProvisionedThroughputExceededException", "RequestLimitExceeded"}
			return refusal(http.StatusBadRequest, codes[c.note("throttled")%len(codes)]), nil
		}
		body, unprocessed = c.cutShort(operation, body)
	}
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	response, err := c.emulator.RoundTrip(r)
	lost := c.losing.Load() && (operation == "PutItem" || operation == "UpdateItem")
	if err != nil || unprocessed == nil && !lost {
		return response, err
	}
	defer response.Body.Close()
	if lost {
		return refusal(http.StatusInternalServerError, "InternalServerError"), nil
	}
	var answer object
	err = json.NewDecoder(response.Body).Decode(&answer)
	for field, value := range unprocessed {
		c.note(field)
		answer[field] = value
	}
	return respond(response.StatusCode, answer), err
}

type object = map[string]any

func respond(status int, answer object) *http.Response {
	recorder := httptest.NewRecorder()
	recorder.WriteHeader(status)
	_ = json.NewEncoder(recorder).Encode(answer)
	return recorder.Result()
}

func refusal(status int, code string) *http.Response {
	return respond(status, object{"__type": "com.amazonaws.dynamodb.v20120810#" + code, "message": "refused"})
}

// signed signs the request again with the right key, and compares.
func (c *checker) signed(r *http.Request, body []byte) bool {
	given := r.Header.Get("Authorization")
	_, names, _ := strings.Cut(given, "SignedHeaders=")
	names, _, _ = strings.Cut(names, ",")
	again := &http.Request{
		Method:        r.Method,
		URL:           &url.URL{Host: r.Host, Path: "/"},
		Header:        http.Header{},
		ContentLength: int64(len(body)),
	}
	for name := range strings.SplitSeq(names, ";") {
		if name != "host" && name != "content-length" {
			again.Header.Set(name, r.Header.Get(name))
		}
	}
	date, _ := time.Parse("20060102T150405Z", r.Header.Get("X-Amz-Date"))
	key := aws.Credentials{AccessKeyID: c.address.User, SecretAccessKey: c.address.Password}
	bodyHash := fmt.Sprintf("%x", sha256.Sum256(body))
	err := v4.NewSigner().SignHTTP(r.Context(), key, again, bodyHash, "dynamodb", "us-east-1", date)
	return err == nil && again.Header.Get("Authorization") == given
}

// cutShort returns a part of a request, and the fields with which a reply hands back the rest.
func (c *checker) cutShort(operation string, body []byte) (part []byte, unprocessed object) {
	var request object
	_ = json.Unmarshal(body, &request) // checkLimits has
	if operation == "Query" {
		c.note("short reply")
		request["Limit"] = 2
	}
	tables, _ := request["RequestItems"].(object)
	for table, asked := range tables {
		if writes, ok := asked.([]any); ok && len(writes) > 1 {
			tables[table] = writes[:len(writes)/2]
			unprocessed = object{"UnprocessedItems": object{table: writes[len(writes)/2:]}}
		}
		if reads, ok := asked.(object); ok && len(reads["Keys"].([]any)) > 1 {
			keys := reads["Keys"].([]any)
			reads["Keys"] = keys[:len(keys)/2]
			unprocessed = object{"UnprocessedKeys": object{table: object{"Keys": keys[len(keys)/2:]}}}
		}
	}
	part, _ = json.Marshal(request)
	return part, unprocessed
}

type wireItem map[string]struct {
	S, N string
	B    []byte
}

// checkLimits holds a request to AWS's quotas, and each read to being consistent.
func checkLimits(operation string, body []byte) error {
	var request struct {
		Item, Key, ExclusiveStartKey wireItem
		ConsistentRead               bool
		RequestItems                 map[string]json.RawMessage
	}
	problems := []error{json.Unmarshal(body, &request)}
	require := func(ok bool, problem string) {
		if !ok {
			problems = append(problems, errors.New(problem))
		}
	}
	require(len(body) <= 16<<20, "it is over 16 MB")
	all := []wireItem{request.Item, request.Key, request.ExclusiveStartKey}
	for _, asked := range request.RequestItems {
		if operation == "BatchGetItem" {
			var reads struct {
				Keys           []wireItem
				ConsistentRead bool
			}
			problems = append(problems, json.Unmarshal(asked, &reads))
			require(len(reads.Keys) <= 100, "it has over 100 keys")
			all, request.ConsistentRead = append(all, reads.Keys...), reads.ConsistentRead
			continue
		}
		var writes []struct{ PutRequest, DeleteRequest struct{ Item, Key wireItem } }
		problems = append(problems, json.Unmarshal(asked, &writes))
		require(len(writes) <= 25, "it has over 25 writes")
		for _, w := range writes {
			all = append(all, w.PutRequest.Item, w.DeleteRequest.Key)
		}
	}
	read := operation == "Query" || operation == "Scan" || strings.HasSuffix(operation, "GetItem")
	require(!read || request.ConsistentRead, "it may read stale items")

	seen := map[[2]string]bool{}
	for _, it := range all {
		if it == nil {
			continue
		}
		pk, sk, size := it["pk"].S, it["sk"].S, 0
		for name, value := range it {
			size += len(name) + len(value.S) + len(value.N) + len(value.B)
		}
		require(size <= 400<<10, "an item is over 400 KB")
		require(pk != "" && len(pk) <= 2048 && sk != "" && len(sk) <= 1024, "a key is empty or too long")
		require(!seen[[2]string{pk, sk}], "it names a key twice")
		seen[[2]string{pk, sk}] = true
	}
	return errors.Join(problems...)
}
