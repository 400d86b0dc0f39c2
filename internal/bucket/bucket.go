// Package bucket reads images from S3, or from a server that speaks its protocol.
package bucket

import (
	"context"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"labeler/internal/imagefile"
)

type source struct {
	connection connection
	// badAddress is the answer to every request, if it is set.
	badAddress error
}

// Source returns the files at s3://BUCKET/FOLDER?OPTIONS. It connects when it is first used.
func Source(text string) imagefile.Source { return newSource(text, defaultPatience) }

func newSource(text string, patience patience) *source {
	address, err := parseAddress(text)
	return &source{connection: connection{address: address, patience: patience}, badAddress: err}
}

// objectStamp drops the fraction of a second, which a listing has and a download does not.
func objectStamp(size *int64, modified *time.Time) imagefile.Stamp {
	return imagefile.Stamp{Size: aws.ToInt64(size), Modified: aws.ToTime(modified).Truncate(time.Second).UnixNano()}
}

func (s *source) Walk(ctx context.Context, visit func(imagefile.Entry)) error {
	if s.badAddress != nil {
		return s.badAddress
	}
	address := s.connection.address
	request := s3.ListObjectsV2Input{Bucket: &address.bucket, Prefix: &address.prefix}
	for {
		page, err := send(ctx, &s.connection, func(client *s3.Client) (*s3.ListObjectsV2Output, error) {
			return client.ListObjectsV2(ctx, &request)
		})
		if err != nil {
			return err
		}
		for _, object := range page.Contents {
			path := strings.TrimPrefix(aws.ToString(object.Key), address.prefix)
			stamp := objectStamp(object.Size, object.LastModified)
			// A key may be anything, but exports make files of paths.
			if filepath.IsLocal(path) && !imagefile.Clutter(path) {
				visit(imagefile.Entry{Path: path, Stamp: func() (imagefile.Stamp, error) { return stamp, nil }})
			}
		}
		if aws.ToString(page.NextContinuationToken) == "" {
			return nil
		}
		request.ContinuationToken = page.NextContinuationToken
	}
}

func (s *source) Open(ctx context.Context, path string) (io.ReadCloser, imagefile.Stamp, error) {
	if s.badAddress != nil {
		return nil, imagefile.Stamp{}, s.badAddress
	}
	address := s.connection.address
	request := s3.GetObjectInput{Bucket: &address.bucket, Key: new(address.prefix + path)}
	file := &download{ctx: ctx, connection: &s.connection, request: request}
	object, err := file.start()
	if err != nil {
		return nil, imagefile.Stamp{}, err
	}
	return file, objectStamp(object.ContentLength, object.LastModified), nil
}
