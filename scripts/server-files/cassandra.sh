# Apache Cassandra, run from its Maven artifacts. Each start_ function prints the store's URL.
# shellcheck shell=bash disable=SC2154

jars=$home/programs/cassandra-5.0.9

need_cassandra() { from_maven cassandra-pom.xml "$jars"; }

# launch_cassandra CLIENT_PORT STORAGE_PORT starts a node; stdin adds to its config.
launch_cassandra() {
	cat - >"$dir/cassandra.yaml" <<-EOF
		$(cat)
		cluster_name: billet-$name
		partitioner: org.apache.cassandra.dht.Murmur3Partitioner
		endpoint_snitch: SimpleSnitch
		num_tokens: 1
		auto_snapshot: false
		commitlog_sync: periodic
		commitlog_sync_period: 10000ms
		listen_address: 127.0.0.1
		rpc_address: 127.0.0.1
		native_transport_port: $1
		storage_port: $2
		seed_provider: [{class_name: org.apache.cassandra.locator.SimpleSeedProvider, parameters: [{seeds: "127.0.0.1:$2"}]}]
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
	launch java -Dcassandra.storagedir="$dir" -Dcassandra.config="file://$dir/cassandra.yaml" \
		-Xms1g -Xmx1g -javaagent:"$(echo "$jars"/jamm-*.jar)" -Djdk.attach.allowAttachSelf=true \
		-Dcassandra-foreground=yes -Dcassandra.skip_wait_for_gossip_to_settle=0 -Dcassandra.ring_delay_ms=0 \
		-Dcassandra.superuser_setup_delay_ms=0 -Dchronicle.analytics.disable=true \
		-Dlogback.configurationFile="$files/cassandra-logback.xml" "${access[@]}" \
		-cp "$jars/*" org.apache.cassandra.service.CassandraDaemon
	await grep -q 'Startup complete' "$dir/log"
}

start_cassandra() {
	need_cassandra
	launch_cassandra 19042 17000 </dev/null
	echo "cassandra://127.0.0.1:19042/billet"
}

start_cassandra_tls() {
	need_cassandra
	certify
	openssl pkcs12 -export -in "$dir/cert.pem" -inkey "$dir/key.pem" -out "$dir/keystore.p12" -passout "pass:$password"
	launch_cassandra 19043 17001 <<-EOF
		authenticator: PasswordAuthenticator
		client_encryption_options: {enabled: true, optional: false, store_type: PKCS12, keystore: "$dir/keystore.p12", keystore_password: $password}
	EOF
	await grep -q 'Created default superuser' "$dir/log"
	echo "cassandra://cassandra:cassandra@127.0.0.1:19043/billet?tls=true&ca=$dir/cert.pem"
}
