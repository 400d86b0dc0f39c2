package bucket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"labeler/internal/imagefile"
)

// download reads one object. The SDK retries a request but not its body, so a body that breaks or stalls is resumed here.
type download struct {
	ctx        context.Context
	connection *connection
	request    s3.GetObjectInput
	body       io.ReadCloser
	received   int64
	// failures counts the breaks since a byte last arrived.
	failures int
}

func (d *download) start() (*s3.GetObjectOutput, error) {
	object, err := send(d.ctx, d.connection, func(client *s3.Client) (*s3.GetObjectOutput, error) {
		return client.GetObject(d.ctx, &d.request)
	})
	if err != nil {
		return nil, classify(err)
	}
	d.body = object.Body
	// The rest must come from the same version of the object.
	d.request.IfMatch = object.ETag
	return object, nil
}

func (d *download) Read(into []byte) (int, error) {
	for {
		n, err := d.body.Read(into)
		d.received += int64(n)
		if err == nil || errors.Is(err, io.EOF) {
			d.failures = 0
			return n, err
		}
		if n > 0 {
			// The next read meets the error again.
			d.failures = 0
			return n, nil
		}
		if err := d.resume(err); err != nil {
			return 0, err
		}
	}
}

func (d *download) resume(cause error) error {
	d.failures++
	if d.failures >= d.connection.patience.attempts || d.ctx.Err() != nil {
		return classify(cause)
	}
	d.body.Close()
	d.request.Range = new(fmt.Sprintf("bytes=%d-", d.received))
	object, err := d.start()
	if err == nil && object.ContentRange == nil {
		// A server that ignores ranges starts over.
		if _, err = io.CopyN(io.Discard, d.body, d.received); err != nil {
			return d.resume(err)
		}
	}
	return err
}

func (d *download) Close() error { return d.body.Close() }

// classify tells an object that is gone or forbidden from trouble that says nothing of the object.
func classify(err error) error {
	if refusal, ok := errors.AsType[*awshttp.ResponseError](err); ok {
		switch refusal.HTTPStatusCode() {
		case http.StatusNotFound:
			return fs.ErrNotExist
		case http.StatusForbidden:
			return err
		}
	}
	return fmt.Errorf("%w: %w", imagefile.ErrUnavailable, err)
}
