package hub

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const maxRedirects = 20

// client keeps the token from every host but the one that was asked. Go's own rule lets it reach subdomains.
var client = &http.Client{CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
	if first := earlier[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
		next.Header.Del("Authorization")
	}
	if len(earlier) > maxRedirects {
		return errors.New("too many redirects")
	}
	return nil
}}

// request asks once for the rest of the file. An error that no wait will mend is marked permanent.
func (d *download) request(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := time.AfterFunc(d.patience, func() { cancel(errors.New("the server stopped answering")) })
	defer stalled.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.url, nil)
	if err != nil {
		return backoff.Permanent(err)
	}
	request.Header.Set("Accept-Encoding", "identity") // so that offsets count the file's own bytes
	if d.token != "" {
		request.Header.Set("Authorization", "Bearer "+d.token)
	}
	if d.received > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", d.received))
	}
	response, err := client.Do(request)
	if err != nil {
		if !d.answered && unreachable(err) {
			return backoff.Permanent(err)
		}
		return err
	}
	defer response.Body.Close()
	d.answered = true
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusOK: // the whole file, whatever was asked
		if err := d.restart(); err != nil {
			return backoff.Permanent(err)
		}
	default:
		return d.refusal(response)
	}
	return d.store(io.LimitReader(response.Body, d.file.Size-d.received), stalled)
}

// unreachable recognises a machine that is offline, whose user should not be kept waiting.
func unreachable(err error) bool {
	var operation *net.OpError
	return errors.As(err, &operation) && (operation.Op == "dial" || operation.Op == "proxyconnect") ||
		errors.As(err, new(*tls.CertificateVerificationError))
}

func (d *download) store(body io.Reader, stalled *time.Timer) error {
	buffer := make([]byte, 1<<18)
	for {
		n, errRead := body.Read(buffer)
		if _, err := d.partial.Write(buffer[:n]); err != nil {
			return backoff.Permanent(err)
		}
		stalled.Reset(d.patience)
		d.received += int64(n)
		d.progress.Received(d.file, d.received)
		if errors.Is(errRead, io.EOF) {
			return nil
		} else if errRead != nil {
			return errRead
		}
	}
}

// exhausted reads the seconds until a rate limit is lifted, from a header such as `"resolvers";r=0;t=55`.
var exhausted = regexp.MustCompile(`;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d+)`)

func (d *download) refusal(response *http.Response) error {
	status := response.StatusCode
	err := fmt.Errorf("%s answered %s", response.Request.URL.Host, response.Status)
	if status == http.StatusUnauthorized && d.token != "" {
		return backoff.Permanent(fmt.Errorf("%w: check HF_TOKEN, or set HF_HUB_DISABLE_IMPLICIT_TOKEN=1 to send none", err))
	}
	if status != http.StatusRequestTimeout && status != http.StatusTooManyRequests && status < http.StatusInternalServerError {
		return backoff.Permanent(err)
	}
	var reset string
	if match := exhausted.FindStringSubmatch(response.Header.Get("RateLimit")); match != nil && status == http.StatusTooManyRequests {
		reset = match[1]
	}
	if seconds, errParse := strconv.ParseUint(cmp.Or(reset, response.Header.Get("Retry-After")), 10, 32); errParse == nil {
		return waitError{err, &backoff.RetryAfterError{Duration: time.Duration(seconds+1) * second}}
	}
	return err
}

// waitError is a refusal for which the server has named the wait.
type waitError struct {
	error
	wait *backoff.RetryAfterError
}

func (e waitError) Unwrap() error { return e.wait }
