# Redis in its four forms. Each start_ function prints the store's URL.
# shellcheck shell=bash disable=SC2154

need_redis() { command -v redis-server >/dev/null || from_conda redis redis-server; }

# launch_redis NODE [FLAG...] starts a server whose config is on stdin.
launch_redis() {
	local node=$dir/$1
	shift
	mkdir "$node"
	# Unless it announces its address, its peers look for it on 127.0.0.1, where the usual servers are.
	cat >"$node/redis.conf" <<-EOF
		bind $host
		cluster-announce-ip $host
		replica-announce-ip $host
		appendonly $durable
		set-proc-title no
		dir "$node"
		$(cat)
	EOF
	launch redis-server "$node/redis.conf" "$@"
}

# says TEXT ARGUMENT... tells whether redis-cli's answer holds TEXT.
says() { [[ $(redis-cli -h "$host" "${@:2}") == *"$1"* ]]; }

start_redis() {
	need_redis
	launch_redis node <<<$'port 16379\nsave ""'
	await says PONG -p 16379 ping
	echo "redis://$host:16379"
}

start_redis_tls() {
	need_redis
	certify
	launch_redis node <<-EOF
		port 0
		tls-port 16380
		tls-cert-file "$dir/cert.pem"
		tls-key-file "$dir/key.pem"
		tls-auth-clients no
		user default off
		user billet on >$password ~* +@all
		save ""
	EOF
	await says PONG -p 16380 --tls --cacert "$dir/cert.pem" --user billet --pass "$password" ping
	echo "rediss://billet:$password@$host:16380?ca=$dir/cert.pem"
}

start_redis_sentinel() {
	need_redis
	launch_redis master <<<$'port 16381\nsave ""'
	launch_redis sentinel --sentinel <<<$'port 16382\n'"sentinel monitor blog $host 16381 1"
	await says PONG -p 16381 ping
	await says 16381 -p 16382 sentinel get-master-addr-by-name blog
	echo "redis://$host:16382?master=blog"
}

start_redis_cluster() {
	need_redis
	local port ports=(16383 16384 16385)
	for port in "${ports[@]}"; do
		launch_redis "$port" <<<"port $port"$'\ncluster-enabled yes\nsave ""'
		await says PONG -p "$port" ping
	done
	redis-cli --cluster create "${ports[@]/#/$host:}" --cluster-yes >>"$dir/log"
	for port in "${ports[@]}"; do await says cluster_state:ok -p "$port" cluster info; done
	echo "redis://$host:16383,$host:16384"
}
