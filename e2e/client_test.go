package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
)

var httpClient = &http.Client{Timeout: patience, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// client calls the API with one person's token. Paths are relative to /api/v1.
type client struct {
	t          testing.TB
	server     *server
	URL, Token string
	// http stands in for httpClient, unless it is nil.
	http *http.Client
}

type object = map[string]any

type response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Try sends a request. A body that is not a string is sent as JSON.
func (c *client) Try(method, path string, body any) (response, error) {
	var content io.Reader
	if text, ok := body.(string); ok {
		content = strings.NewReader(text)
	} else if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return response{}, err
		}
		content = bytes.NewReader(encoded)
	}
	request, err := http.NewRequest(method, c.URL+"/api/v1"+path, content)
	if err != nil {
		return response{}, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Content-Type", "application/json")
	return send(cmp.Or(c.http, httpClient), request)
}

func send(with *http.Client, request *http.Request) (response, error) {
	reply, err := with.Do(request)
	if err != nil {
		return response{}, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	return response{reply.StatusCode, reply.Header, body}, err
}

// Do returns the response, whatever its status.
func (c *client) Do(method, path string, body any) response {
	c.t.Helper()
	reply, err := c.Try(method, path, body)
	check(c.t, err)
	return reply
}

// Call requires success, and decodes the reply, if there is one, into result, unless that is nil.
func (c *client) Call(method, path string, body, result any) {
	c.t.Helper()
	reply := c.Do(method, path, body)
	if reply.Status >= 300 {
		c.t.Fatalf("%s %s: %d %s", method, path, reply.Status, reply.Body)
	}
	if result != nil && len(reply.Body) > 0 {
		check(c.t, json.Unmarshal(reply.Body, result))
	}
}

func (c *client) Get(path string, result any) {
	c.t.Helper()
	c.Call("GET", path, nil, result)
}

func (c *client) Post(path string, body, result any) {
	c.t.Helper()
	c.Call("POST", path, body, result)
}

type status struct {
	Images, Embedded, Unreadable, Labels, Pending int
	Embedding                                     bool
}

func (c *client) Status() (s status) {
	c.t.Helper()
	c.Get("/status", &s)
	return s
}

type task struct {
	Lease string
	Image struct {
		ID, Width, Height int
		FileName          string `json:"file_name"`
		URL               string
	}
	Suggestion object
}

// Next returns the next task, or nil if none is left.
func (c *client) Next() (next *task) {
	c.t.Helper()
	c.Post("/next", nil, &next)
	return next
}

// Label gives true answers to the named questions for n images, lets the server catch up, and returns the images' file names.
func (c *client) Label(n int, questions ...string) (fileNames []string) {
	c.t.Helper()
	for range n {
		var next *task
		eventually(c.t, "an image to label", func() bool { next = c.Next(); return next != nil })
		c.Post("/labels", object{"lease": next.Lease, "answers": c.server.Answers(next.Image.FileName, questions...), "next": false}, nil)
		fileNames = append(fileNames, next.Image.FileName)
	}
	c.server.CatchUp()
	return fileNames
}
