package faults

import (
	"context"
	"fmt"
	"net"
	"regexp"
	"strings"
	"sync"
	"testing"

	"billet/storage"
	"billet/storage/storagetest"
)

// Proxy carries the packets between clients and a server, or fails to.
//
// It listens on the server's own IP address: a Cassandra client asks the server
// for that, but keeps the port that it was given.
type Proxy struct {
	// URL is the store's, by way of the proxy.
	URL string

	tb      testing.TB
	workers sync.WaitGroup

	mu sync.Mutex
	// fronts gives the proxy's address for each of the server's.
	fronts map[string]string
	// left counts the packets down to a cut, and is negative if none is due.
	left int
	cut  Cut
	// flowing is closed unless the proxy is stalled.
	flowing chan struct{}
	// era grows when the open connections are forgotten.
	era int
}

// Cut is the packet with which a connection was lost.
type Cut int

const (
	Uncut Cut = iota
	// Request never reached the server.
	Request
	// Reply was lost after the server had done its work.
	Reply
)

// NewProxy stands before the store at url until the test ends.
func NewProxy(tb testing.TB, url string) *Proxy {
	tb.Helper()
	p := &Proxy{tb: tb, fronts: map[string]string{}, left: -1, flowing: make(chan struct{})}
	p.Resume()
	tb.Cleanup(p.workers.Wait)
	address, err := storage.Engines{}.Parse(url)
	storagetest.Must(tb, err)
	if server, ok := strings.CutPrefix(address.Options.Get("endpoint"), "http://"); ok {
		address.Options.Set("endpoint", "http://"+p.front(server))
	} else {
		for i, server := range address.Hosts {
			address.Hosts[i] = p.front(server)
		}
	}
	if address.Options.Has("replicaSet") { // or the client would go to the members that the set names
		address.Options.Set("directConnection", "true")
	}
	p.URL = address.URL()
	return p
}

// CutAt lets n packets pass, either way, and closes the connection that brings the next.
func (p *Proxy) CutAt(n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.left, p.cut = n, Uncut
}

// Reset calls off a cut that is still due, and tells of one that was made.
func (p *Proxy) Reset() Cut {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.left = -1
	return p.cut
}

// Stall holds all packets back.
func (p *Proxy) Stall() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.flowing = make(chan struct{})
}

// Resume ends a stall, and delivers what was held, however late that is.
func (p *Proxy) Resume() {
	p.mu.Lock()
	defer p.mu.Unlock()
	close(p.flowing)
}

// Forget silently drops all that comes on the connections that are open, as a
// router does that has restarted. New ones work.
func (p *Proxy) Forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.era++
}

// front returns the address at which the proxy takes connections for a server.
func (p *Proxy) front(server string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.fronts[server] != "" {
		return p.fronts[server]
	}
	host, _, _ := net.SplitHostPort(server)
	listener, err := net.Listen("tcp", host+":0")
	if err != nil {
		p.tb.Error(err)
		return ""
	}
	context.AfterFunc(p.tb.Context(), func() { _ = listener.Close() })
	p.workers.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			p.workers.Go(func() { p.serve(client, server) })
		}
	})
	p.fronts[server] = listener.Addr().String()
	return p.fronts[server]
}

func (p *Proxy) serve(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	p.mu.Lock()
	era := p.era
	p.mu.Unlock()
	ctx, hangUp := context.WithCancel(p.tb.Context())
	defer hangUp()
	p.workers.Go(func() { p.carry(ctx, client, server, Request, era); hangUp() })
	p.workers.Go(func() { p.carry(ctx, server, client, Reply, era); hangUp() })
	<-ctx.Done()
}

func (p *Proxy) carry(ctx context.Context, from, to net.Conn, kind Cut, era int) {
	for buffer := make([]byte, 64<<10); ; {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		p.mu.Lock()
		cut, forgotten, flowing := p.left == 0, era != p.era, p.flowing
		p.left--
		if cut {
			p.cut = kind
		}
		p.mu.Unlock()
		if cut {
			return
		} else if forgotten {
			continue
		}
		select {
		case <-flowing:
		case <-ctx.Done():
			return
		}
		if _, err := to.Write(redisPort.ReplaceAllFunc(buffer[:n], p.redirect)); err != nil {
			return
		}
	}
}

// redisPort is how a Redis Cluster or Sentinel names the port that a client is to go to.
var redisPort = regexp.MustCompile(`(\n(?:port|127\.0\.0\.1)\r\n(?::|\$5\r\n))(\d{5})\r\n`)

// redirect names the proxy's port in its place.
func (p *Proxy) redirect(named []byte) []byte {
	part := redisPort.FindSubmatch(named)
	_, port, _ := net.SplitHostPort(p.front("127.0.0.1:" + string(part[2])))
	return fmt.Appendf(nil, "%s%05s\r\n", part[1], port)
}
