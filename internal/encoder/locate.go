package encoder

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
)

// DefaultModel is the one model that is downloaded. Others are given as folders.
const DefaultModel = "facebook/dinov2-small"

// release is a fixed version of a model on the Hugging Face hub.
type release struct {
	name, commit string
	files        []releaseFile
}

type releaseFile struct {
	name   string
	size   int64
	sha256 string
}

var defaultRelease = release{DefaultModel, "ed25f3a31f01632728cabb09d1542f84ab7b0056", []releaseFile{
	{configFile, 547, "1809f83e3bdb1609a501a610ad4a742f4fd8ae44d72ca4aa0df52d1f2ac8628d"},
	{weightsFile, 88249960, "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"},
}}

// Locate returns the folder that holds a model. For "" or [DefaultModel] that is in the Hugging
// Face cache, and what it lacks is downloaded, with a bar on progress unless that is nil.
func Locate(ctx context.Context, nameOrDir string, progress io.Writer) (string, error) {
	if info, err := os.Stat(nameOrDir); err == nil && info.IsDir() {
		return nameOrDir, nil
	}
	if nameOrDir != "" && nameOrDir != DefaultModel {
		return "", fmt.Errorf("the model %q is not a folder: give --model a folder that holds %s and %s, or leave it out to use %s",
			nameOrDir, configFile, weightsFile, DefaultModel)
	}
	dir, err := defaultRelease.fetch(ctx, cmp.Or(progress, io.Discard))
	if err != nil {
		return "", fmt.Errorf(`cannot get the model %[1]s: %[2]w
You can:
  - try again with a connection, setting HTTPS_PROXY or HF_ENDPOINT (a mirror) if you need one;
  - set HF_HOME to a Hugging Face cache that holds the model, or that can be written to;
  - copy %[3]s and %[4]s from https://huggingface.co/%[1]s into a folder, and pass --model FOLDER;
  - bring your own features, with --features F.npy`, DefaultModel, err, configFile, weightsFile)
	}
	return dir, nil
}

// hubCache returns the folder in which Hugging Face's own clients keep models.
func hubCache() (string, error) {
	if dir := os.Getenv("HF_HUB_CACHE"); dir != "" {
		return dir, nil
	}
	if dir := os.Getenv("HF_HOME"); dir != "" {
		return filepath.Join(dir, "hub"), nil
	}
	if dir := os.Getenv("XDG_CACHE_HOME"); dir != "" {
		return filepath.Join(dir, "huggingface", "hub"), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".cache", "huggingface", "hub"), err
}

// fetch returns the release's folder in the cache, once every file there has the right checksum.
func (r release) fetch(ctx context.Context, progress io.Writer) (string, error) {
	cache, err := hubCache()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "models--"+strings.ReplaceAll(r.name, "/", "--"), "snapshots", r.commit)
	endpoint := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	for _, file := range r.files {
		if file.checkIn(dir) == nil {
			continue
		}
		if err := file.download(ctx, endpoint+"/"+r.name+"/resolve/"+r.commit+"/"+file.name, dir, progress); err != nil {
			return "", fmt.Errorf("%s: %w", file.name, err)
		}
	}
	return dir, nil
}

func (f releaseFile) checkIn(dir string) error {
	cached, err := os.Open(filepath.Join(dir, f.name))
	if err != nil {
		return err
	}
	return errors.Join(f.check(cached), cached.Close())
}

func (f releaseFile) check(content io.Reader) error {
	hash := sha256.New()
	if _, err := io.Copy(hash, content); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != f.sha256 {
		return errors.New("what arrived has the wrong checksum")
	}
	return nil
}

// patience is how long a download may go without a byte.
var patience = 30 * time.Second

// watchdog is a writer that restarts a timer.
type watchdog struct{ *time.Timer }

func (w watchdog) Write(p []byte) (int, error) {
	w.Reset(patience)
	return len(p), nil
}

// download puts the file into dir whole and checked, or not at all.
func (f releaseFile) download(ctx context.Context, url, dir string, progress io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := watchdog{time.AfterFunc(patience, func() { cancel(errors.New("the server stopped answering")) })}
	defer stalled.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}

	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	partial, err := os.CreateTemp(dir, f.name+".*.incomplete")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	bar := progressbar.NewOptions64(f.size, progressbar.OptionSetWriter(progress), progressbar.OptionShowBytes(true),
		progressbar.OptionSetDescription("Downloading "+f.name), progressbar.OptionThrottle(200*time.Millisecond),
		progressbar.OptionClearOnFinish())
	err = f.check(io.TeeReader(io.LimitReader(response.Body, f.size), io.MultiWriter(partial, stalled, bar)))
	if err := errors.Join(err, partial.Chmod(0o644), partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), filepath.Join(dir, f.name))
}
