# dynalite, an emulator of DynamoDB. Its start_ function prints the store's URL.
# shellcheck shell=bash disable=SC2154

start_dynamodb() {
	local prefix=$home/programs/dynalite-4.0.0
	command -v npm >/dev/null || from_conda node nodejs
	if [[ ! -e $prefix/.installed ]]; then
		npm install --silent --prefix "$prefix" --no-audit --no-fund --ignore-scripts dynalite@4.0.0 >&2
		touch "$prefix/.installed"
	fi
	# Node would close idle connections after 5 s, now and then just as a write is sent.
	# dynalite would end when a client hangs up in the middle of a request.
	launch env NODE_PATH="$prefix/node_modules" node -e '
		const server = require("dynalite")({path: process.argv[1], createTableMs: 50, deleteTableMs: 0})
		server.keepAliveTimeout = 0
		process.on("uncaughtException", error => { if (error.code != "ECONNRESET") throw error })
		server.listen(18000, process.argv[2], () => console.log("listening"))' "$dir/data" "$host"
	await grep -q '^listening' "$dir/log"
	echo "dynamodb://dummy:$password@billet?region=us-east-1&endpoint=http://$host:18000"
}
