package cassandra

import (
	"context"
	"net"
	"time"
)

// longestSilence is twice the time between gocql's heartbeats, which a server
// answers also during a long query. gocql itself would go on using a connection
// that has died without a word for six of its timeouts.
const longestSilence = 10 * time.Second

// dialer makes connections that close when the server falls silent.
type dialer struct{ net.Dialer }

func (d *dialer) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := d.Dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return watched{conn}, nil
}

type watched struct{ net.Conn }

// Read uses a timer rather than a deadline, since gocql sets and clears those.
func (c watched) Read(p []byte) (int, error) {
	timer := time.AfterFunc(longestSilence, func() { _ = c.Close() })
	defer timer.Stop()
	return c.Conn.Read(p)
}
