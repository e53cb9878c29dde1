# Apache CouchDB. Its start_ function prints the store's URLs.
# shellcheck shell=bash disable=SC2154

start_couchdb() {
	from_conda couchdb couchdb=3.3.1
	certify
	# Without a node name Erlang starts no epmd. Its schedulers would spin while idle.
	printf '%s\n' '+Bd -noinput' '+sbwt none +sbwtdcpu none +sbwtdio none' >"$dir/vm.args"
	cat >"$dir/local.ini" <<-EOF
		[couchdb]
		single_node = true
		; The Snappy of this build garbles repeated text.
		file_compression = deflate_1
		database_dir = $dir/data
		view_index_dir = $dir/data
		[chttpd]
		bind_address = $host
		port = 15984
		[ssl]
		enable = true
		port = 16984
		cert_file = $dir/cert.pem
		key_file = $dir/key.pem
		[log]
		level = error
		[admins]
		billet = $password
	EOF
	launch env COUCHDB_ARGS_FILE="$dir/vm.args" ERL_CRASH_DUMP="$dir/crash" \
		COUCHDB_INI_FILES="$home/programs/couchdb/lib/couchdb/etc/default.ini $dir/local.ini" couchdb
	await curl -fsS --noproxy '*' -u "billet:$password" "http://$host:15984/_users"
	echo "couchdb://billet:$password@$host:15984/billet"
	echo "$name-tls couchdb://billet:$password@$host:16984/billet?ca=$dir/cert.pem"
}
