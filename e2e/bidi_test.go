package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// bidi is a connection in WebDriver BiDi (https://www.w3.org/TR/webdriver-bidi/), which Firefox speaks with no driver program.
type bidi struct {
	socket *websocket.Conn
	lastID atomic.Int64
	// waiting holds a channel for each command's reply, by id.
	waiting sync.Map
	closed  chan struct{}
}

// bidiMessage is a reply or, if it has a Method, an event.
type bidiMessage struct {
	ID                     int64
	Method, Error, Message string
	Params, Result         json.RawMessage
}

func dialBiDi(url string, onEvent func(bidiMessage)) (*bidi, error) {
	socket, _, err := websocket.Dial(context.Background(), url, nil) //nolint:bodyclose // Dial closes it.
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1)
	c := &bidi{socket: socket, closed: make(chan struct{})}
	go func() {
		defer close(c.closed)
		for {
			var message bidiMessage
			if wsjson.Read(context.Background(), socket, &message) != nil {
				return
			}
			if message.Method != "" {
				onEvent(message)
			} else if reply, ok := c.waiting.LoadAndDelete(message.ID); ok {
				reply.(chan bidiMessage) <- message
			}
		}
	}()
	return c, nil
}

// call runs a command, and decodes its result into result, unless that is nil.
func (c *bidi) call(method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	id := c.lastID.Add(1)
	replies := make(chan bidiMessage, 1)
	c.waiting.Store(id, replies)
	if err := wsjson.Write(ctx, c.socket, object{"id": id, "method": method, "params": params}); err != nil {
		return err
	}
	select {
	case reply := <-replies:
		if reply.Error != "" {
			return fmt.Errorf("%s: %s: %s", method, reply.Error, reply.Message)
		} else if result == nil {
			return nil
		}
		return json.Unmarshal(reply.Result, result)
	case <-c.closed:
		return fmt.Errorf("%s: the browser has gone", method)
	case <-ctx.Done():
		return fmt.Errorf("%s: %w", method, ctx.Err())
	}
}

func (c *bidi) close() {
	_ = c.socket.CloseNow()
	<-c.closed
}
