# MySQL and MariaDB. Each start_ function prints the store's URLs.
# shellcheck shell=bash disable=SC2154

# need_mariadb unpacks Debian's packages if it must: conda-forge has only the client.
need_mariadb() {
	command -v mariadbd >/dev/null && return
	local prefix=$home/programs/mariadb package
	if [[ ! -e $prefix/.installed ]]; then
		command -v apt-get >/dev/null || fail "needs mariadbd on PATH"
		rm -rf "$prefix"
		mkdir -p "$prefix"
		# shellcheck disable=SC2046 # one word a package
		(cd "$prefix" && apt-get -qq download mariadb-server-core \
			$(apt-cache depends mariadb-server-core | grep -oP 'Depends: \Klib(aio|numa|uring|pmem)\S*') >&2)
		for package in "$prefix"/*.deb; do dpkg -x "$package" "$prefix" && rm "$package"; done
		touch "$prefix/.installed"
	fi
	PATH=$prefix/usr/sbin:$PATH
	LD_LIBRARY_PATH=$(printf '%s:' "$prefix"/usr/lib/*-linux-gnu*)$prefix/usr/lib
	export LD_LIBRARY_PATH
}

# launch_mysql PROGRAM PORT [FLAG...] starts a server whose data folder is ready.
launch_mysql() {
	certify
	cat >"$dir/init.sql" <<-EOF
		CREATE USER IF NOT EXISTS billet@'%' IDENTIFIED BY '$password';
		GRANT ALL ON *.* TO billet@'%';
	EOF
	launch "$1" --no-defaults --user="$(id -un)" --datadir="$dir/data" --socket= --bind-address="$host" --port="$2" \
		--init-file="$dir/init.sql" --ssl-cert="$dir/cert.pem" --ssl-key="$dir/key.pem" \
		--skip-name-resolve --performance-schema=OFF "${@:3}"
	await grep -q "port: $2 " "$dir/log"
	echo "mysql://billet:$password@$host:$2/billet"
	echo "$name-tls mysql://billet:$password@$host:$2/billet?ca=$dir/cert.pem"
}

start_mysql() {
	from_conda mysql mysql-server
	mysqld --no-defaults --user="$(id -un)" --initialize-insecure --datadir="$dir/data" &>>"$dir/log"
	launch_mysql mysqld 13306 --mysqlx=OFF --skip-log-bin
}

start_mariadb() {
	need_mariadb
	local base
	base=$(dirname "$(command -v mariadbd)")/..
	mkdir -p "$dir/data/mysql"
	# What mariadb-install-db does, which wants more of an installation than this has.
	{ echo 'USE mysql;' && cat "$base"/share/{mysql,mariadb}*/m*_system_tables.sql 2>/dev/null || true; } |
		mariadbd --no-defaults --user="$(id -un)" --bootstrap --basedir="$base" --datadir="$dir/data" &>>"$dir/log"
	launch_mysql mariadbd 13307 --basedir="$base"
}
