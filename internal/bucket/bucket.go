// Package bucket reads images from S3, or from a server that speaks its protocol.
package bucket

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"gocloud.dev/blob"
	"gocloud.dev/blob/s3blob"
	"gocloud.dev/gcerrors"

	"labeler/internal/imagefile"
)

var errAddress = errors.New("a bucket is written s3://BUCKET/FOLDER, or s3://BUCKET/FOLDER?endpoint=URL&region=NAME")

// source connects, once, when it is called.
type source func() (*blob.Bucket, error)

// Source returns the files at an address. It connects when it is first used.
func Source(address string) imagefile.Source {
	return source(sync.OnceValues(func() (*blob.Bucket, error) { return Open(address) }))
}

// Check says, without connecting, why an address is not that of a bucket.
func Check(address string) error {
	_, err := driverURL(address)
	return err
}

// Open opens s3://BUCKET/FOLDER?OPTIONS, with credentials from where AWS's own tools find them.
func Open(address string) (*blob.Bucket, error) {
	location, err := driverURL(address)
	if err != nil {
		return nil, err
	}
	return blob.OpenBucket(context.Background(), location)
}

func driverURL(address string) (string, error) {
	location, options, _ := strings.Cut(address, "?")
	location, isS3 := strings.CutPrefix(location, s3blob.Scheme+"://")
	query, err := url.ParseQuery(options)
	if !isS3 || err != nil {
		return "", errAddress
	}
	// A server of one's own seldom has a host name for each bucket.
	if cmp.Or(query.Get("endpoint"), os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL")) != "" {
		query.Set("use_path_style", cmp.Or(query.Get("use_path_style"), "true"))
	}
	// Otherwise the SDK logs a line for every object that was stored without a checksum.
	query.Set("response_checksum_validation", cmp.Or(query.Get("response_checksum_validation"), "when_required"))
	name, folder, _ := strings.Cut(location, "/")
	if folder = strings.Trim(folder, "/"); folder != "" {
		query.Set("prefix", folder+"/")
	}
	return (&url.URL{Scheme: s3blob.Scheme, Host: name, RawQuery: query.Encode()}).String(), nil
}

// objectStamp drops the fraction of a second, which a listing has and a download does not.
func objectStamp(size int64, modified time.Time) imagefile.Stamp {
	return imagefile.Stamp{Size: size, Modified: modified.Truncate(time.Second).UnixNano()}
}

func (connect source) Walk(ctx context.Context, visit func(imagefile.Entry)) error {
	b, err := connect()
	if err != nil {
		return err
	}
	for objects := b.List(nil); ; {
		object, err := objects.Next(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		// A key may be anything, but exports make files of paths.
		if filepath.IsLocal(object.Key) && !imagefile.Clutter(object.Key) {
			visit(imagefile.Entry{Path: object.Key, Stamp: func() (imagefile.Stamp, error) { return objectStamp(object.Size, object.ModTime), nil }})
		}
	}
}

func (connect source) Open(ctx context.Context, path string) (io.ReadCloser, imagefile.Stamp, error) {
	b, err := connect()
	if err != nil {
		return nil, imagefile.Stamp{}, err
	}
	reader, err := b.NewReader(ctx, path, nil)
	if gcerrors.Code(err) == gcerrors.NotFound {
		err = fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	if err != nil {
		return nil, imagefile.Stamp{}, err
	}
	return reader, objectStamp(reader.Size(), reader.ModTime()), nil
}
