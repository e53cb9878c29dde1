//go:build ignore

// This runs one admin command on a MongoDB server, which comes without a shell:
//
//	go run mongodb-command.go HOST:PORT JSON
package main

import (
	"context"
	"log"
	"os"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
)

func main() {
	var command bson.D
	if err := bson.UnmarshalExtJSON([]byte(os.Args[2]), false, &command); err != nil {
		log.Fatal(err)
	}
	client, err := mongo.Connect(options.Client().SetHosts(os.Args[1:2]).SetDirect(true))
	if err == nil {
		err = client.Database("admin").RunCommand(context.Background(), command).Err()
	}
	if err != nil {
		log.Fatal(err)
	}
}
