# Apache Cassandra, run from its Maven artifacts. Each start_ function prints the store's URL.
# shellcheck shell=bash disable=SC2154

jars=$home/programs/cassandra-5.0.9

need_cassandra() { from_maven cassandra-pom.xml "$jars"; }

# launch_cassandra CLIENT_PORT STORAGE_PORT [ADDRESS SEEDS [DATA_CENTRE]] starts a node; stdin adds to its config.
launch_cassandra() {
	local address=${3:-$host} sync=$'periodic\ncommitlog_sync_period: 10000ms' machine=(-Xms1g -Xmx1g)
	local node=$dir/$address snitch=SimpleSnitch
	# Such a node is started again and again, which the quick compiler alone does sooner.
	[[ $durable == no ]] || sync=batch machine=(-Xmx768m -XX:+UseSerialGC -XX:TieredStopAtLevel=1)
	# In a cluster, a node that hasn't joined within this delay is taken for a client.
	[[ -n ${4:-} ]] || machine+=(-Dcassandra.ring_delay_ms=0)
	mkdir "$node"
	if [[ -n ${5:-} ]]; then
		snitch=GossipingPropertyFileSnitch
		printf 'dc=%s\nrack=rack1\n' "$5" >"$node/rackdc.properties"
		machine+=("-Dcassandra-rackdc.properties=file://$node/rackdc.properties")
	fi
	cat - >"$node/cassandra.yaml" <<-EOF
		$(cat)
		cluster_name: billet-$name
		partitioner: org.apache.cassandra.dht.Murmur3Partitioner
		endpoint_snitch: $snitch
		num_tokens: 1
		auto_snapshot: false
		commitlog_sync: $sync
		listen_address: $address
		rpc_address: $address
		native_transport_port: $1
		storage_port: $2
		seed_provider: [{class_name: org.apache.cassandra.locator.SimpleSeedProvider, parameters: [{seeds: "${4:-$host:$2}"}]}]
	EOF
	local package access=()
	for package in java.base/{jdk.internal.{misc,ref,util},sun.nio.ch,java.lang.ref} \
		java.management.rmi/com.sun.jmx.remote.internal.rmi java.rmi/sun.rmi.{registry,server} java.sql/java.sql; do
		access+=("--add-exports=$package=ALL-UNNAMED")
	done
	for package in java.base/java.{lang{,.module,.reflect},io,nio,math,util{,.concurrent{,.atomic}}} \
		java.base/{sun.nio.ch,jdk.internal.{loader,ref,reflect,math,module,util.jar}} jdk.management/com.sun.management.internal; do
		access+=("--add-opens=$package=ALL-UNNAMED")
	done
	launch java -Dcassandra.storagedir="$node" -Dcassandra.config="file://$node/cassandra.yaml" \
		"${machine[@]}" -javaagent:"$(echo "$jars"/jamm-*.jar)" -Djdk.attach.allowAttachSelf=true \
		-Dcassandra-foreground=yes -Dcassandra.skip_wait_for_gossip_to_settle=0 \
		-Dcassandra.superuser_setup_delay_ms=0 -Dchronicle.analytics.disable=true \
		-Dlogback.configurationFile="$files/cassandra-logback.xml" "${access[@]}" \
		-cp "$jars/*" org.apache.cassandra.service.CassandraDaemon
}

# logged TIMES TEXT tells whether the log has TEXT that often.
logged() { (($(grep -c "$2" "$dir/log") >= $1)); }

start_cassandra() {
	need_cassandra
	launch_cassandra 19042 17000 </dev/null
	await logged 1 'Startup complete'
	echo "cassandra://$host:19042/billet"
}

start_cassandra_tls() {
	need_cassandra
	certify
	openssl pkcs12 -export -in "$dir/cert.pem" -inkey "$dir/key.pem" -out "$dir/keystore.p12" -passout "pass:$password"
	launch_cassandra 19043 17001 <<-EOF
		authenticator: PasswordAuthenticator
		client_encryption_options: {enabled: true, optional: false, store_type: PKCS12, keystore: "$dir/keystore.p12", keystore_password: $password}
	EOF
	await logged 1 'Startup complete'
	await logged 1 'Created default superuser'
	echo "cassandra://cassandra:cassandra@$host:19043/billet?tls=true&ca=$dir/cert.pem"
}

start_cassandra_cluster() {
	need_cassandra
	local i nodes=("${host%.*}".{1,2,3})
	for i in 0 1 2; do
		# Seeds with tokens of their own can all start at once.
		launch_cassandra 19044 17002 "${nodes[i]}" "${nodes[0]}:17002,${nodes[1]}:17002,${nodes[2]}:17002" \
			<<<"initial_token: $(((i - 1) * 6148914691236517205))"
	done
	await logged 3 'Startup complete'
	await logged 6 'is now UP'
	echo "cassandra://${nodes[0]}:19044,${nodes[1]}:19044,${nodes[2]}:19044/billet"
}

# One node in the data centre east, and one in west.
start_cassandra_centres() {
	need_cassandra
	local i nodes=("${host%.*}".{1,2}) centres=(east west)
	for i in 0 1; do
		launch_cassandra 19045 17003 "${nodes[i]}" "${nodes[0]}:17003,${nodes[1]}:17003" "${centres[i]}" \
			<<<"initial_token: $i"
	done
	await logged 2 'Startup complete'
	await logged 2 'is now UP'
	echo "cassandra://${nodes[0]}:19045,${nodes[1]}:19045/billet"
}
