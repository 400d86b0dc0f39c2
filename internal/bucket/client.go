package bucket

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// defaultRegion is where the first request goes if no region is set, as with AWS's command line.
const defaultRegion = "us-east-1"

// patience says when a connection counts as stalled, and how hard a failed request is tried again.
type patience struct {
	silence, longestPause time.Duration
	attempts              int
}

var defaultPatience = patience{silence: 30 * time.Second, longestPause: 5 * time.Second, attempts: 5}

// connection makes its client at first use, and again after a failure to make it.
type connection struct {
	address  address
	patience patience

	mu     sync.Mutex
	client *s3.Client
}

func (c *connection) current(ctx context.Context) (*s3.Client, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var err error
	if c.client == nil {
		c.client, err = c.newClient(ctx)
	}
	return c.client, err
}

// newClient takes credentials from where AWS's own tools find them.
func (c *connection) newClient(ctx context.Context) (*s3.Client, error) {
	a := c.address
	settings, err := config.LoadDefaultConfig(ctx,
		config.WithRegion(a.region),
		config.WithSharedConfigProfile(a.profile),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithReadTimeout(c.patience.silence)),
	)
	if err != nil {
		return nil, err
	}
	return s3.NewFromConfig(settings, func(o *s3.Options) {
		o.Region = cmp.Or(o.Region, defaultRegion)
		if a.endpoint != "" {
			o.BaseEndpoint = &a.endpoint
		}
		// A server of one's own seldom has a host name for each bucket.
		o.UsePathStyle = *cmp.Or(a.pathStyle, new(o.BaseEndpoint != nil))
		if a.anonymous {
			o.Credentials = aws.AnonymousCredentials{}
		}
		// Otherwise the SDK logs a line for every object that was stored without a checksum.
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
		o.Retryer = retry.NewStandard(func(r *retry.StandardOptions) {
			r.MaxAttempts = c.patience.attempts
			r.MaxBackoff = c.patience.longestPause
			r.RateLimiter = ratelimit.None
		})
	}), nil
}

// send makes a request. If the reply says that the bucket is in another region, this request and all later ones go there.
func send[Reply any](ctx context.Context, c *connection, request func(*s3.Client) (*Reply, error)) (*Reply, error) {
	client, err := c.current(ctx)
	if err != nil {
		return nil, err
	}
	reply, err := request(client)
	region := regionNamedBy(err)
	if region == "" || region == client.Options().Region {
		return reply, err
	}
	client = s3.New(client.Options(), func(o *s3.Options) { o.Region = region })
	c.mu.Lock()
	c.client = client
	c.mu.Unlock()
	return request(client)
}

func regionNamedBy(err error) string {
	if refusal, ok := errors.AsType[*awshttp.ResponseError](err); ok && refusal.Response != nil {
		return refusal.Response.Header.Get("X-Amz-Bucket-Region")
	}
	return ""
}
