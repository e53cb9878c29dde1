// billet is a blog that you write and read in the terminal.
package main

import (
	"os"

	"billet/internal/cli"
	"billet/storage"
	"billet/storage/cassandra"
	"billet/storage/couchdb"
	"billet/storage/dynamodb"
	"billet/storage/memory"
	"billet/storage/mongodb"
	"billet/storage/mysql"
	"billet/storage/neo4j"
	"billet/storage/redis"
	"billet/storage/sqlite"
)

// version is set when a release is built.
var version string

var engines = storage.Engines{
	sqlite.Engine, redis.Engine, cassandra.Engine, mysql.Engine, dynamodb.Engine,
	mongodb.Engine, couchdb.Engine, neo4j.Engine, memory.Engine,
}

func main() { os.Exit(cli.Main(engines, version)) }
