//go:build servers

package main

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"golang.org/x/sync/errgroup"

	"labeler/internal/encoder/encodertest"
	"labeler/internal/features"
	"labeler/internal/imagefile/imagetest"
)

const testIdentity = `{"identities": [{"name": "test", "credentials": [{"accessKey": "test-key", "secretKey": "test-secret"}], "actions": ["Admin"]}]}`

// startSeaweedFS serves S3 on loopback, and returns its URL.
func startSeaweedFS(t *testing.T) string {
	weed, err := exec.LookPath("weed")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	identities := filepath.Join(dir, "s3.json")
	if err := os.WriteFile(identities, []byte(testIdentity), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "test-key", "AWS_SECRET_ACCESS_KEY": "test-secret", "AWS_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_SESSION_TOKEN": "", "AWS_PROFILE": "", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	args := []string{"server", "-dir", dir, "-ip", "127.0.0.1", "-master.telemetry=false", "-s3", "-s3.config", identities, "-s3.port.iceberg", "0"}
	var listeners []net.Listener
	for _, service := range []string{"s3", "filer", "volume", "master"} {
		for _, flag := range []string{".port", ".port.grpc"} {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			listeners, args = append(listeners, listener), append(args, "-"+service+flag, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
		}
	}
	for _, listener := range listeners {
		listener.Close()
	}
	server := exec.CommandContext(t.Context(), weed, args...)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // it is killed as the test ends
	return "http://" + listeners[0].Addr().String()
}

func fillBucket(t *testing.T, endpoint string, keys []string) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	settings, err := config.LoadDefaultConfig(ctx, config.WithBaseEndpoint(endpoint))
	if err != nil {
		t.Fatal(err)
	}
	client := s3.NewFromConfig(settings, func(o *s3.Options) { o.UsePathStyle = true })
	for {
		if _, err = client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: new("survey")}); err == nil {
			break
		} else if ctx.Err() != nil {
			t.Fatal(err)
		}
		time.Sleep(200 * time.Millisecond)
	}
	var uploads errgroup.Group
	uploads.SetLimit(8)
	for i, key := range keys {
		uploads.Go(func() error {
			photo := bytes.NewReader(imagetest.JPEG(imagetest.Scene(16, 16, uint64(i))))
			_, err := client.PutObject(ctx, &s3.PutObjectInput{Bucket: new("survey"), Key: &key, Body: photo})
			return err
		})
	}
	if err := uploads.Wait(); err != nil {
		t.Fatal(err)
	}
}

func TestABucketOfMoreThanOnePageOfKeys(t *testing.T) {
	server := startSeaweedFS(t)
	endpoint := "?endpoint=" + server
	paths := []string{"a+b #1?%20.jpg"}
	for i := range 1050 {
		paths = append(paths, fmt.Sprintf("site-%d/%04d.jpg", i/500, i))
	}
	keys := []string{"2023/other.jpg", "2024/.hidden/a.jpg", "2024/notes.txt"}
	for _, path := range paths {
		keys = append(keys, "2024/"+path)
	}
	fillBucket(t, server, keys)

	t.Chdir(t.TempDir())
	if err := features.WriteNumPy("given.npy", paths, 1, func(i int) []float32 { return []float32{float32(i)} }); err != nil {
		t.Fatal(err)
	}
	if _, err := runEmbed(t, "s3://mistyped/2024"+endpoint, "--features", "given.npy"); !strings.Contains(fmt.Sprint(err), "check the URL") {
		t.Errorf("with a wrong name: %v", err)
	}
	for range 2 {
		if remarks := mustEmbed(t, "s3://survey/2024"+endpoint, "--features", "given.npy", "--out", "found.npy"); !strings.Contains(remarks, "features: 1051. Unreadable files: 0") {
			t.Errorf("it said %q", remarks)
		}
		if fileText(t, "found.txt") != fileText(t, "given.txt") {
			t.Error("the bucket's files are not those uploaded")
		}
	}
	mustEmbed(t, "s3://survey/2024"+endpoint, "--shard", "3/100", "--out", "shards", "--model", encodertest.Tiny(t, 1))
	if features.StoredRows(features.Shard{Index: 3, Count: 100}.Dir("shards")) == 0 {
		t.Error("the shard is empty")
	}
	t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
	if _, err := runEmbed(t, "s3://survey/2024"+endpoint, "--features", "given.npy"); !strings.Contains(fmt.Sprint(err), "credentials") {
		t.Errorf("with a wrong key: %v", err)
	}
}
