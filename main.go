// billet is a blog that you write and read in the terminal.
package main

import (
	"os"

	"billet/cmd/cli"
	_ "billet/internal/ballast" // spares the start two garbage collections
	"billet/storage"
	"billet/storage/driver/cassandra"
	"billet/storage/driver/couchdb"
	"billet/storage/driver/dynamodb"
	"billet/storage/driver/memory"
	"billet/storage/driver/mongodb"
	"billet/storage/driver/mysql"
	"billet/storage/driver/neo4j"
	"billet/storage/driver/redis"
	"billet/storage/driver/sqlite"
)

// version is set when a release is built.
var version string

var engines = storage.Engines{
	sqlite.Engine, redis.Engine, cassandra.Engine, mysql.Engine, dynamodb.Engine,
	mongodb.Engine, couchdb.Engine, neo4j.Engine, memory.Engine,
}

func main() { os.Exit(cli.Main(engines, version)) }
