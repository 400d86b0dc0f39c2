package main

import (
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
)

const defaultAddr = "127.0.0.1:8080"

type addressFlags struct {
	Addr string `default:"${addr}" help:"Where to listen. 0.0.0.0:8080 lets in the rest of your network."`
	URL  string `placeholder:"BASE" help:"How others reach the server, such as https://labels.example.org behind a proxy. It is remembered for invitations."`
}

// publicURL returns --url as browsers write an origin, or "" if it was not given.
func (f addressFlags) publicURL() (string, error) {
	if f.URL == "" {
		return "", nil
	}
	u, err := url.Parse(f.URL)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", fmt.Errorf("--url %s: write it in full, as in https://labels.example.org or http://lab-pc:8080", f.URL)
	}
	if strings.Trim(u.Path, "/") != "" || u.RawQuery != "" {
		return "", fmt.Errorf("--url %s: labeler needs a host name or a port of its own, and cannot be served under a path", f.URL)
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort), nil
}

func (f addressFlags) listen() (net.Listener, error) {
	listener, err := net.Listen("tcp", f.Addr)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address, as in --addr 127.0.0.1:8081", err)
	}
	return listener, nil
}

// listeningURLs returns how this computer reaches the listener, and how others on its network do.
func listeningURLs(listener net.Listener) (local, network string) {
	addr := listener.Addr().(*net.TCPAddr)
	at := func(ip net.IP) string { return "http://" + net.JoinHostPort(ip.String(), strconv.Itoa(addr.Port)) }
	if !addr.IP.IsUnspecified() {
		return at(addr.IP), at(addr.IP)
	}
	local = at(net.IPv4(127, 0, 0, 1))
	own, _ := net.InterfaceAddrs() // Without them, the local address will do.
	for _, candidate := range own {
		if subnet, ok := candidate.(*net.IPNet); ok && subnet.IP.To4() != nil && subnet.IP.IsGlobalUnicast() {
			return local, at(subnet.IP)
		}
	}
	return local, local
}
