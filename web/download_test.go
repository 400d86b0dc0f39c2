package web

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"labeler/internal/question"
)

// A client of HTTP/1.0, as a proxy may be, has nothing but the connection's end by which to know a file's.
func TestAFailedDownloadIsNeverAWholeOne(t *testing.T) {
	for _, c := range []struct {
		size  int
		fails bool
		want  string
	}{
		{10, false, "200 whole done"}, {2 * heldBytes, false, "200 whole done"}, {10, true, "503 whole failed"}, {2 * heldBytes, true, "200 broken failed"},
	} {
		log := &downloadLog{outcomes: map[string]downloadOutcome{}}
		ended := make(chan struct{})
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			defer close(ended)
			log.start("ticket")((&Server{}).sendFile(humachi.NewContext(&huma.Operation{}, r, w), "a.zip", "application/zip", func(w io.Writer) error {
				if _, err := w.Write(make([]byte, c.size)); err != nil || !c.fails {
					return err
				}
				return question.Errorf(question.Unavailable, "the drive is gone")
			}))
		}))
		connection, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(connection, "GET %s/export HTTP/1.0\r\n\r\n", apiPrefix)
		response, err := http.ReadResponse(bufio.NewReader(connection), nil)
		if err != nil {
			t.Fatal(err)
		}
		_, err = io.Copy(io.Discard, response.Body)
		response.Body.Close()
		connection.Close()
		<-ended
		server.Close()
		if got := fmt.Sprint(response.StatusCode, map[bool]string{true: " whole ", false: " broken "}[err == nil], log.outcome("ticket").State); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
