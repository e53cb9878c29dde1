package dynamodb

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/driver/kit"
	"billet/storage/storagetest"
)

// TestMain keeps the SDK from looking for real credentials.
func TestMain(m *testing.M) {
	os.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	os.Setenv("AWS_CONFIG_FILE", os.DevNull)
	os.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	m.Run()
}

func TestConformance(t *testing.T) { storagetest.Run(t, Engine, newChecker(t).url) }

func TestSecurity(t *testing.T) {
	url := newChecker(t).secureURL
	storagetest.Credentials(t, Engine, url)
	storagetest.TLS(t, Engine, url)
}

func TestTheUsualCredentialsAreFound(t *testing.T) {
	address := newChecker(t).address
	path := filepath.Join(t.TempDir(), "credentials")
	const profileFormat = "[blog]\naws_access_key_id = %s\naws_secret_access_key = %s\n"
	profile := fmt.Sprintf(profileFormat, address.User, address.Password)
	storagetest.Must(t, os.WriteFile(path, []byte(profile), 0o600))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", path)
	address.User, address.Password = "", ""
	address.Options.Set("profile", "blog")
	if info, _, err := (storage.Engines{Engine}).Probe(t.Context(), "", address.URL()); err != nil || !info.Emulator {
		t.Errorf("got %+v, %v", info, err)
	}
}

func TestTLSIsNeverDroppedInSilence(t *testing.T) {
	_, _, err := (storage.Engines{Engine}).Probe(t.Context(), "", newChecker(t).url+"&tls=true")
	if !errors.Is(err, storage.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestPrepareCreatesTheTableAndRefusesANewerFormat(t *testing.T) {
	c := newChecker(t)
	c.address.Hosts = []string{"billet-" + model.NewID()}
	d := dial(t, c.address)
	_, err := d.client.DescribeTable(t.Context(), &dynamodb.DescribeTableInput{TableName: &d.table})
	if code(err) != noSuchTable {
		t.Fatalf("before Prepare: got %v, want no table", err)
	}
	storagetest.Must(t, d.Prepare(t.Context()))
	if c.count("UpdateTimeToLive") != 1 {
		t.Error("tombstones would never expire")
	}
	marker := d.key("blog", "format")
	marker["format"] = number(format + 1)
	storagetest.Must(t, d.putAll(t.Context(), []item{marker}))
	if err := d.Prepare(t.Context()); err == nil || !strings.Contains(err.Error(), "upgrade billet") {
		t.Errorf("got %v", err)
	}
	_, err = d.client.DeleteTable(t.Context(), &dynamodb.DeleteTableInput{TableName: &d.table})
	storagetest.Must(t, err)
}

func TestABusyServiceLosesAndRepeatsNothing(t *testing.T) {
	c := newChecker(t)
	store := storagetest.Open(t, Engine, c.url)
	b := blog.New(store, "ann", nil)
	c.busy.Store(true)
	defer c.busy.Store(false)

	var posts []model.Post
	for i := range 7 {
		post := storagetest.Post(fmt.Sprint("p", i), i, "x", "y")
		post.Body = strings.Repeat("語", 200_000*(i%2)+1)
		_, err := b.Save(t.Context(), post)
		storagetest.Must(t, errors.Join(err, store.Driver.Add(t.Context(), "n", []string{"a", "b"}, 1)))
		posts = append(posts, post)
	}
	heads, err := b.Page(t.Context(), blog.Filter{Tags: []string{"y"}}, model.Cursor{}, 20)
	storagetest.Must(t, err)
	stored, err := store.Driver.GetPosts(t.Context(), model.Slugs(heads))
	storagetest.Must(t, err)
	for _, post := range posts {
		if !stored[post.Slug].SameText(post) {
			t.Errorf("%s isn't listed and whole", post.Slug)
		}
	}
	sizes, err := store.Driver.Sizes(t.Context(), model.TagLists)
	if !maps.Equal(sizes, map[model.List]int{"tag:x": 7, "tag:y": 7}) {
		t.Errorf("got %v, %v", sizes, err)
	}
	if totals, err := store.Driver.Totals(t.Context(), "b"); totals["n"] != 7 {
		t.Errorf("got %v, %v", totals, err)
	}
	for _, trouble := range []string{"throttled", "UnprocessedKeys", "UnprocessedItems", "short reply"} {
		if c.count(trouble) == 0 {
			t.Errorf("the test never met: %s", trouble)
		}
	}
}

func TestALostReplyRepeatsNoWrite(t *testing.T) {
	c := newChecker(t)
	d := dial(t, storagetest.Open(t, Engine, c.url).Address)
	row := storage.Row{
		RowKey: storage.RowKey{Family: "test", Key: "k"},
		Rev:    model.NewRevision(),
		Value:  make([]byte, 2*inlineBytes),
	}

	c.losing.Store(true)
	_, putErr := d.PutRows(t.Context(), []storage.RowWrite{{Row: row}})
	addErr := d.Add(t.Context(), "n", []string{"a"}, 1)
	c.losing.Store(false)
	if putErr == nil || addErr == nil {
		t.Errorf("got %v and %v, want two unknown outcomes", putErr, addErr)
	}
	if totals, err := d.Totals(t.Context(), "a"); totals["n"] != 1 {
		t.Errorf("got %v, %v", totals, err)
	}
	rows, err := d.GetRows(t.Context(), []storage.RowKey{row.RowKey})
	if len(rows[row.RowKey].Value) != len(row.Value) {
		t.Errorf("the row that was written isn't whole: %v", err)
	}
}

func TestOnlyChunksInUseStay(t *testing.T) {
	d := dial(t, storagetest.Open(t, Engine, newChecker(t).url).Address)
	post := storagetest.Post("a", 0)
	post.Rev = model.NewRevision()
	for _, step := range []struct {
		old, timestamp int64
		bytes, chunks  int
	}{{0, 1, model.MaxBodyBytes, 3}, {1, 2, chunkBytes + 1, 2}, {1, 3, chunkBytes, 2}, {2, 4, inlineBytes, 0}} {
		post.Body = strings.Repeat("x", step.bytes)
		_, err := d.SwapRecord(t.Context(), "a", step.old, kit.Record{Post: &post, Timestamp: step.timestamp})
		storagetest.Must(t, err)
		chunks := 0
		for pages := dynamodb.NewScanPaginator(d.client, &dynamodb.ScanInput{
			TableName: &d.table, ConsistentRead: new(true), ProjectionExpression: new("pk"),
			FilterExpression:          new("begins_with(pk, :pk)"),
			ExpressionAttributeValues: item{":pk": text(d.partition("chunks#"))},
		}); pages.HasMorePages(); {
			page, err := pages.NextPage(t.Context())
			storagetest.Must(t, err)
			chunks += len(page.Items)
		}
		if chunks != step.chunks {
			t.Errorf("%+v leaves %d chunks", step, chunks)
		}
	}
}

func TestAReaderWhoseChunksGoReadsAgain(t *testing.T) {
	store := storagetest.Open(t, Engine, newChecker(t).url)
	d, b := dial(t, store.Address), blog.New(store, "ann", nil)
	post := storagetest.Post("a", 0)
	post.Body = strings.Repeat("old", inlineBytes)
	post, err := b.Save(t.Context(), post)
	storagetest.Must(t, err)
	found, err := d.withContent(t.Context(), func() ([]item, error) {
		found, err := d.getAll(t.Context(), []item{d.key("posts", "a")})
		if err == nil && strings.HasPrefix(post.Body, "old") {
			post.Body = strings.Repeat("new", inlineBytes)
			_, err = b.Save(t.Context(), post)
		}
		return found, err
	})
	if err != nil || found[0].text("content") != post.Body {
		t.Fatalf("didn't get the new body: %v", err)
	}
	d.dropChunks(t.Context(), found[0])
	if _, err := b.Get(t.Context(), "a"); !errors.Is(err, storage.ErrInvalid) {
		t.Errorf("chunks that are lost for good gave %v", err)
	}
}

func TestATombstoneBeatsALateEntryAndExpires(t *testing.T) {
	d := dial(t, storagetest.Open(t, Engine, newChecker(t).url).Address)
	head, lists := storagetest.Post("a", 0).Head, []model.List{model.All}
	head.Rev = model.NewRevision()
	storagetest.Must(t, d.RemoveFromLists(t.Context(), head, lists, 2))
	storagetest.Must(t, d.AddToLists(t.Context(), head, lists, 1))
	if heads, err := d.Page(t.Context(), storage.Range{Lists: lists, Limit: 1}); len(heads) > 0 || err != nil {
		t.Errorf("got %v, %v", heads, err)
	}
	entry := func() item {
		entries, err := d.query(t.Context(), span{partition: listPartition(model.All)}, 1)
		storagetest.Must(t, err)
		return entries[0]
	}
	if life := time.Until(time.Unix(entry().number(expires), 0)); life.Round(time.Hour) != tombstoneLife {
		t.Errorf("the tombstone lives for %v", life)
	}
	storagetest.Must(t, d.AddToLists(t.Context(), head, lists, 3))
	if entry()[expires] != nil {
		t.Error("the entry that replaced it would expire")
	}
}

func dial(tb testing.TB, address storage.Address) *driver {
	d, err := connect(tb.Context(), address)
	storagetest.Must(tb, err)
	tb.Cleanup(func() { _ = d.Close() })
	return d.(*kit.Stepwise).Steps.(*driver)
}
