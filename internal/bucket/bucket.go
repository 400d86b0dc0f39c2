package main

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

	"labeler/internal/catalog"
	"labeler/internal/imagefile"
)

func init() {
	catalog.OpenBucket = func(address string) imagefile.Source {
		return bucket(sync.OnceValues(func() (*blob.Bucket, error) { return openBucket(address) }))
	}
}

// bucket is the imagefile.Source for S3. Calling it connects, once.
type bucket func() (*blob.Bucket, error)

// openBucket opens s3://BUCKET/FOLDER?OPTIONS, with credentials from where AWS's own tools find them.
func openBucket(address string) (*blob.Bucket, error) {
	location, options, _ := strings.Cut(address, "?")
	location, isS3 := strings.CutPrefix(location, s3blob.Scheme+"://")
	query, err := url.ParseQuery(options)
	if !isS3 || err != nil {
		return nil, errors.New("a bucket is written s3://BUCKET/FOLDER, or s3://BUCKET/FOLDER?endpoint=URL&region=NAME")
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
	return blob.OpenBucket(context.Background(), (&url.URL{Scheme: s3blob.Scheme, Host: name, RawQuery: query.Encode()}).String())
}

// objectStamp drops the fraction of a second, which a listing has and a download does not.
func objectStamp(size int64, modified time.Time) imagefile.Stamp {
	return imagefile.Stamp{Size: size, Modified: modified.Truncate(time.Second).UnixNano()}
}

func (connect bucket) Walk(ctx context.Context, visit func(imagefile.Entry)) error {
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

func (connect bucket) Open(ctx context.Context, path string) (io.ReadCloser, imagefile.Stamp, error) {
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
