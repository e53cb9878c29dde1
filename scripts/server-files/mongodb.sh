# MongoDB, standalone and as a replica set. Each start_ function prints the store's URLs.
# shellcheck shell=bash disable=SC2154

# launch_mongodb PORT [FLAG...]
launch_mongodb() {
	from_conda mongodb mongodb
	mkdir "$dir/data"
	launch mongod --dbpath "$dir/data" --bind_ip "$host" --nounixsocket --wiredTigerCacheSizeGB 0.25 --quiet \
		--setParameter diagnosticDataCollectionEnabled=false --port "$@"
	await grep -q 'Waiting for connections' "$dir/log"
}

# tell_mongodb PORT COMMAND runs an admin command, given as JSON.
tell_mongodb() { go run -C "$files" mongodb-command.go "$host:$1" "$2" >&2; }

start_mongodb() {
	certify
	cat "$dir/cert.pem" "$dir/key.pem" >"$dir/both.pem"
	launch_mongodb 17017 --auth --tlsMode allowTLS --tlsCertificateKeyFile "$dir/both.pem" \
		--tlsCAFile "$dir/cert.pem" --tlsAllowConnectionsWithoutCertificates
	tell_mongodb 17017 '{"createUser": "billet", "pwd": "'"$password"'", "roles": ["root"]}'
	echo "mongodb://billet:$password@$host:17017/billet?authSource=admin"
	echo "$name-tls mongodb://billet:$password@$host:17017/billet?authSource=admin&ca=$dir/cert.pem"
}

start_mongodb_replica() {
	launch_mongodb 17018 --replSet rs0 --oplogSize 100
	tell_mongodb 17018 '{"replSetInitiate": {"_id": "rs0", "members": [{"_id": 0, "host": "'"$host"':17018"}]}}'
	await grep -q 'Transition to primary complete' "$dir/log"
	echo "mongodb://$host:17018/billet?replicaSet=rs0"
}
