package e2e

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/gocql/gocql"
	"github.com/redis/go-redis/v9"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"billet/e2e/faults"
	"billet/storage"
	"billet/storage/driver/kit"
)

// native reaches a server past billet's driver, and knows nothing of its layout.
type native struct {
	// dump returns the statements, in the server's own language, that make a blog and its schema.
	dump func() []string
	run  func(statement string) error
}

// statementEnd parts the statements of a dump.
const statementEnd = ";\n"

// natives connect to the server at an address. Where blogs share a schema, they
// point the address at one named as the blog is, and remove that after the test.
var natives = map[string]func(*testing.T, *storage.Address) native{
	"redis": nativeRedis, "cassandra": nativeCassandra, "mysql": nativeMySQL, "mongodb": nativeMongoDB,
	"dynamodb": nativeDynamoDB, "couchdb": nativeCouchDB, "neo4j": nativeNeo4j,
}

func nativeRedis(t *testing.T, a *storage.Address) native {
	ctx, client := t.Context(), redis.NewClient(&redis.Options{Addr: a.Hosts[0], Protocol: 2})
	t.Cleanup(func() { _ = client.Close() })
	ask := func(command ...any) []string {
		words, err := client.Do(ctx, command...).StringSlice()
		must(t, err)
		return words
	}
	return native{func() (statements []string) {
		for _, key := range slices.Sorted(slices.Values(ask("KEYS", "*"+a.Blog+"*"))) {
			var words []string
			switch kind := client.Type(ctx, key).Val(); kind {
			case "string":
				words = append([]string{"SET", key}, ask("MGET", key)...)
			case "hash":
				words = append([]string{"HSET", key}, ask("HGETALL", key)...)
			case "zset":
				scored := ask("ZRANGE", key, 0, -1, "WITHSCORES")
				slices.Reverse(scored) // ZADD wants each score first
				words = append([]string{"ZADD", key}, scored...)
			default:
				t.Fatalf("%s is a %s", key, kind)
			}
			statements = append(statements, strings.Trim(fmt.Sprintf("%q", words), "[]"))
		}
		return statements
	}, func(statement string) error {
		var command []any
		for _, quoted := range regexp.MustCompile(`"(\\.|[^"\\])*"`).FindAllString(statement, -1) {
			word, err := strconv.Unquote(quoted)
			must(t, err)
			command = append(command, word)
		}
		return client.Do(ctx, command...).Err()
	}}
}

func nativeCassandra(t *testing.T, a *storage.Address) native {
	config := gocql.NewCluster(a.Hosts...)
	config.ProtoVersion, config.DisableInitialHostLookup, config.Timeout = 4, true, time.Minute
	session, err := config.CreateSession()
	must(t, err)
	a.Path = a.Blog
	run := func(statement string) error { return session.Query(statement).Exec() }
	t.Cleanup(func() { defer session.Close(); must(t, run("DROP KEYSPACE IF EXISTS "+a.Path)) })
	ask := func(statement string) []map[string]any {
		rows, err := session.Query(statement).Iter().SliceMap()
		must(t, err)
		return rows
	}
	quote := func(text any) string { return "'" + strings.ReplaceAll(text.(string), "'", "''") + "'" }
	return native{func() (statements []string) {
		for _, part := range ask("DESCRIBE KEYSPACE " + a.Path) {
			create, table := part["create_statement"].(string), fmt.Sprint(a.Path, ".", part["name"])
			statements = append(statements, strings.TrimSuffix(create, ";"))
			if strings.Contains(create, " counter,") { // a counter can't be inserted
				for _, row := range ask("SELECT * FROM " + table) {
					const update = "UPDATE %s SET total = total + %d WHERE blog = %s AND owner = %s AND name = %s"
					statements = append(statements, fmt.Sprintf(update,
						table, row["total"], quote(row["blog"]), quote(row["owner"]), quote(row["name"])))
				}
			} else if part["type"] == "table" {
				for _, row := range ask("SELECT JSON * FROM " + table) {
					// Any later write must win, also one that is stamped with its record's time.
					insert := fmt.Sprintf("INSERT INTO %s JSON %s USING TIMESTAMP 1", table, quote(row["[json]"]))
					statements = append(statements, insert)
				}
			}
		}
		return statements
	}, run}
}

func nativeMySQL(t *testing.T, a *storage.Address) native {
	db, err := sql.Open("mysql", fmt.Sprintf("%s:%s@tcp(%s)/", a.User, a.Password, a.Hosts[0]))
	must(t, err)
	db.SetMaxOpenConns(1) // so that USE lasts
	a.Path = a.Blog
	run := func(statement string) error { _, err := db.Exec(statement); return err }
	t.Cleanup(func() { defer db.Close(); must(t, run("DROP DATABASE IF EXISTS "+a.Path)) })
	ask := func(statement string) (all []kit.Fields) {
		rows, err := db.Query(statement)
		must(t, err)
		defer rows.Close()
		for columns, _ := rows.Columns(); rows.Next(); {
			all = append(all, make(kit.Fields, len(columns)))
			must(t, rows.Scan(all[len(all)-1].Targets()...))
		}
		must(t, rows.Err())
		return all
	}
	quote := strings.NewReplacer(`\`, `\\`, "'", "''", "\n", `\n`, "\r", `\r`, "\x00", `\0`).Replace
	return native{func() []string {
		statements := []string{"CREATE DATABASE " + a.Path, "USE " + a.Path}
		must(t, run(statements[1]))
		for _, table := range ask("SHOW TABLES") {
			statements = append(statements, ask("SHOW CREATE TABLE " + table[0])[0][1])
			for _, row := range ask("SELECT * FROM " + table[0]) {
				for i, value := range row {
					row[i] = "'" + quote(value) + "'"
					if !utf8.ValidString(value) {
						row[i] = fmt.Sprintf("x'%x'", value)
					}
				}
				insert := fmt.Sprintf("INSERT INTO %s VALUES (%s)", table[0], strings.Join(row, ", "))
				statements = append(statements, insert)
			}
		}
		return statements
	}, run}
}

func nativeMongoDB(t *testing.T, a *storage.Address) native {
	credential := options.Credential{Username: a.User, Password: a.Password}
	client, err := mongo.Connect(options.Client().SetHosts(a.Hosts).SetAuth(credential))
	must(t, err)
	a.Path = a.Blog
	ctx, db := context.WithoutCancel(t.Context()), client.Database(a.Path)
	t.Cleanup(func() { must(t, db.Drop(ctx)); must(t, client.Disconnect(ctx)) })
	all := func(cursor *mongo.Cursor, err error) (documents []bson.D) {
		must(t, err)
		must(t, cursor.All(ctx, &documents))
		return documents
	}
	return native{func() (statements []string) {
		add := func(verb, collection, what string, documents ...bson.D) {
			request := bson.D{{Key: verb, Value: collection}, {Key: what, Value: documents}}
			command, err := bson.MarshalExtJSON(request, true, false)
			must(t, err)
			statements = append(statements, string(command))
		}
		names, err := db.ListCollectionNames(ctx, bson.D{})
		must(t, err)
		for _, name := range slices.Sorted(slices.Values(names)) {
			add("createIndexes", name, "indexes", all(db.Collection(name).Indexes().List(ctx))...)
			for _, document := range all(db.Collection(name).Find(ctx, bson.D{})) {
				add("insert", name, "documents", document)
			}
		}
		return statements
	}, func(statement string) error {
		var command bson.D
		must(t, bson.UnmarshalExtJSON([]byte(statement), true, &command))
		return db.RunCommand(ctx, command).Err()
	}}
}

// The other three servers speak JSON over HTTP.

type object = map[string]json.RawMessage

// exchange sends a request, and decodes the answer into each of into.
func exchange(method, url, body string, header http.Header, into ...any) error {
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	maps.Copy(request.Header, header)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= 300 || bytes.Contains(answer, []byte(`"errors":`)) {
		return fmt.Errorf("%s: %s", response.Status, answer)
	}
	for i := 0; i < len(into) && err == nil; i++ {
		err = json.Unmarshal(answer, into[i])
	}
	return err
}

func signedIn(a *storage.Address) string {
	return fmt.Sprintf("http://%s:%s@%s/", a.User, a.Password, a.Hosts[0])
}

func nativeDynamoDB(t *testing.T, a *storage.Address) native {
	a.Hosts = []string{a.Blog}
	call := func(statement string, into ...any) error {
		action, body, _ := strings.Cut(statement, " ")
		return exchange(http.MethodPost, a.Options.Get("endpoint"), body, http.Header{
			"Content-Type": {"application/x-amz-json-1.0"},
			"X-Amz-Target": {"DynamoDB_20120810." + action},
			"X-Amz-Date":   {"20240501T120000Z"},
			// The emulator looks only at its form.
			"Authorization": {"AWS4-HMAC-SHA256 Credential=dummy, SignedHeaders=host, Signature=dummy"},
		}, into...)
	}
	on := func(action, more string) string { return fmt.Sprintf(`%s {"TableName":%q%s}`, action, a.Blog, more) }
	t.Cleanup(func() { must(t, call(on("DeleteTable", ""))) })
	return native{func() []string {
		var found struct {
			Table object
			Items []json.RawMessage
		}
		must(t, call(on("DescribeTable", ""), &found))
		must(t, call(on("Scan", ""), &found))
		const schema = `,"BillingMode":"PAY_PER_REQUEST","KeySchema":%s,"AttributeDefinitions":%s`
		statements := []string{on("CreateTable", fmt.Sprintf(schema,
			found.Table["KeySchema"], found.Table["AttributeDefinitions"]))}
		for _, item := range found.Items {
			statements = append(statements, on("PutItem", `,"Item":`+string(item)))
		}
		return statements
	}, func(statement string) error {
		faults.Eventually(t, func() error { return call(statement) }) // a new table takes a moment
		return nil
	}}
}

func nativeCouchDB(t *testing.T, a *storage.Address) native {
	call := func(statement string, into ...any) error {
		part := append(strings.SplitN(statement, " ", 3), "")
		return exchange(part[0], signedIn(a)+part[1], part[2], nil, into...)
	}
	return native{func() (statements []string) {
		var databases []string
		must(t, call("GET _all_dbs", &databases))
		isForeign := func(name string) bool { return !strings.Contains(name, a.Blog) }
		for _, db := range slices.DeleteFunc(databases, isForeign) {
			var all struct{ Rows []object }
			must(t, call("GET "+db+"/_all_docs?include_docs=true&attachments=true", &all))
			statements = append(statements, "PUT "+db+"?q=1")
			for _, row := range all.Rows {
				insert := fmt.Sprintf(`POST %s/_bulk_docs {"new_edits":false,"docs":[%s]}`, db, row["doc"])
				statements = append(statements, insert)
			}
		}
		return statements
	}, func(statement string) error { return call(statement) }}
}

func nativeNeo4j(t *testing.T, a *storage.Address) native {
	call := func(request string, into ...any) error {
		return exchange(http.MethodPost, signedIn(a)+"db/neo4j/query/v2", request, nil, into...)
	}
	// Each query makes the requests that bring back what it finds.
	const ours = " WHERE n.key STARTS WITH $blog "
	queries := []string{
		"SHOW CONSTRAINTS YIELD createStatement AS c RETURN {statement: replace(c, ' FOR ', ' IF NOT EXISTS FOR ')}",
		"SHOW RANGE INDEXES YIELD createStatement AS c, owningConstraint WHERE owningConstraint IS NULL " +
			"RETURN {statement: replace(c, ' FOR ', ' IF NOT EXISTS FOR ')}",
		"RETURN {statement: 'CALL db.awaitIndexes()'}",
		"MATCH (n)" + ours +
			"RETURN {statement: 'CREATE (n' + reduce(all = '', label IN labels(n) | all + ':' + label) + ' $n)'," +
			" parameters: {n: properties(n)}}",
		"MATCH (n)-[r]->(m)" + ours + "RETURN {statement: 'MATCH (n:' + labels(n)[0] + ' {key: $n})," +
			" (m:' + labels(m)[0] + ' {key: $m}) CREATE (n)-[:' + type(r) + ' $r]->(m)'," +
			" parameters: {n: n.key, m: m.key, r: properties(r)}}",
	}
	return native{func() (statements []string) {
		for _, query := range queries {
			var answer struct {
				Data struct{ Values [][1]json.RawMessage }
			}
			must(t, call(fmt.Sprintf(`{"statement":%q,"parameters":{"blog":%q}}`, query, a.Blog), &answer))
			for _, row := range answer.Data.Values {
				statements = append(statements, string(row[0]))
			}
		}
		return statements
	}, func(statement string) error { return call(statement) }}
}
