# Neo4j Community, run from its Maven artifacts. Its start_ function prints the store's URLs.
# shellcheck shell=bash disable=SC2154

# tell_neo4j PASSWORD DATABASE STATEMENT
tell_neo4j() {
	curl -fsS --noproxy '*' -u "neo4j:$1" -H 'Content-Type: application/json' -d "{\"statement\": \"$3\"}" \
		"http://$host:17474/db/$2/query/v2" >>"$dir/log"
}

start_neo4j() {
	local jars=$home/programs/neo4j-5.26.30
	from_maven neo4j-pom.xml "$jars"
	certify
	cat >"$dir/neo4j.conf" <<-EOF
		dbms.usage_report.enabled=false
		server.default_listen_address=$host
		server.bolt.enabled=true
		server.bolt.listen_address=$host:17687
		server.http.enabled=true
		server.http.listen_address=$host:17474
		server.https.enabled=true
		server.https.listen_address=$host:17473
		dbms.ssl.policy.https.enabled=true
		dbms.ssl.policy.https.base_directory=$dir
		dbms.ssl.policy.https.private_key=key.pem
		dbms.ssl.policy.https.public_certificate=cert.pem
		dbms.ssl.policy.https.client_auth=NONE
		dbms.security.auth_enabled=true
		server.memory.pagecache.size=128m
		db.tx_log.preallocate=false
	EOF
	# The quick compiler alone leaves the cores to the tests.
	launch java -Xmx768m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 --add-opens=java.base/{java.nio,java.io,sun.nio.ch}=ALL-UNNAMED \
		-cp "$jars/*" org.neo4j.server.CommunityEntryPoint --home-dir="$dir" --config-dir="$dir" --console-mode
	await tell_neo4j neo4j system "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO '$password'"
	# The first query loads the planner, which takes longer than billet waits.
	await tell_neo4j "$password" neo4j "MATCH (a)-->(b) WHERE a.key > '' RETURN b ORDER BY a.key LIMIT 1"
	echo "neo4j://neo4j:$password@$host:17474"
	echo "$name-tls neo4j://neo4j:$password@$host:17473?ca=$dir/cert.pem"
}
