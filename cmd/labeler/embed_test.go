package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"labeler/internal/encoder/encodertest"
	"labeler/internal/features"
	"labeler/internal/imagefile/imagetest"
)

func runEmbed(t *testing.T, args ...string) (remarks string, err error) {
	var out bytes.Buffer
	err = run(t.Context(), append([]string{"embed"}, args...), console{&out, &out})
	return out.String(), err
}

func mustEmbed(t *testing.T, args ...string) string {
	t.Helper()
	remarks, err := runEmbed(t, args...)
	if err != nil {
		t.Fatal(err)
	}
	return remarks
}

func fileText(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// inFolderOfPhotos moves to a directory with photos/0.jpg to 5.jpg, of which the last copies the first, and a bad file.
func inFolderOfPhotos(t *testing.T) {
	t.Chdir(t.TempDir())
	err := os.Mkdir("photos", 0o755)
	for i := 0; i < 6 && err == nil; i++ {
		err = os.WriteFile(fmt.Sprintf("photos/%d.jpg", i), imagetest.JPEG(imagetest.Scene(30, 20, uint64(i%5))), 0o644)
	}
	if err != nil || os.WriteFile("photos/bad.jpg", nil, 0o644) != nil {
		t.Fatal("cannot write the photos: ", err)
	}
}

func TestEmbedWritesARowForEveryReadableFile(t *testing.T) {
	model := encodertest.Tiny(t, 1)
	inFolderOfPhotos(t)
	if remarks := mustEmbed(t, "photos", "--model", model, "--out", "out/f.npy"); !strings.Contains(remarks, `"bad.jpg": the file is empty`) {
		t.Errorf("it said %q", remarks)
	}
	if got := fileText(t, "out/f.txt"); got != "0.jpg\n1.jpg\n2.jpg\n3.jpg\n4.jpg\n5.jpg\n" {
		t.Errorf("the paths are %q", got)
	}
	table, err := features.Open("out/f.npy")
	if err != nil {
		t.Fatal(err)
	}
	if first := table.Row(0, 0); len(first) != encodertest.Width || !slices.Equal(first, table.Row(0, 5)) || slices.Equal(first, table.Row(0, 1)) {
		t.Error("only a copy should share the first row")
	}
	if caches, _ := filepath.Glob("photos.labeler/cache/features/*-float32"); len(caches) != 1 {
		t.Errorf("the float32 caches are %v", caches)
	}
}

func TestShardsAddUpToTheWhole(t *testing.T) {
	model := encodertest.Tiny(t, 1)
	inFolderOfPhotos(t)
	mustEmbed(t, "photos", "--model", model, "--shard", "1/3", "--out", "shards")
	mustEmbed(t, "photos", "--model", model, "--shard", "3/3", "--out", "shards")
	if projects, _ := filepath.Glob("*.labeler"); projects != nil {
		t.Errorf("shards made %v", projects)
	}
	if _, err := runEmbed(t, "photos", "--features", "shards"); !strings.Contains(fmt.Sprint(err), "shard 2/3 is missing") {
		t.Errorf("got %v", err)
	}
	mustEmbed(t, "photos", "--model", model, "--shard", "2/3", "--out", "shards")
	mustEmbed(t, "photos", "--features", "shards", "--out", "joined.npy")
	mustEmbed(t, "photos", "--model", model, "--precision", "int8", "--out", "whole.npy", "--project", "other")
	if fileText(t, "joined.npy") != fileText(t, "whole.npy") {
		t.Error("the shards' features differ from those of one run")
	}
}

func TestEmbedRefusesMistakesBeforeMakingAProject(t *testing.T) {
	inFolderOfPhotos(t)
	for want, args := range map[string][]string{
		"no folder":       {"fotos"},
		"s3://BUCKET":     {"gs://survey/photos"},
		"is a file":       {"photos/0.jpg"},
		"ends in .npy":    {"photos", "--out", "f.txt"},
		"needs --out DIR": {"photos", "--shard", "0/2"},
		"is not a shard":  {"photos", "--shard", "5/2", "--out", "shards"},
	} {
		if _, err := runEmbed(t, args...); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v gave %v, want %q", args, err, want)
		}
	}
	if projects, _ := filepath.Glob("*.labeler"); projects != nil {
		t.Errorf("it made %v", projects)
	}
}

func TestEmbedKeepsATextFileOfTheSameName(t *testing.T) {
	inFolderOfPhotos(t)
	if err := os.WriteFile("survey.txt", []byte("notes"), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := runEmbed(t, "photos", "--out", "survey.npy"); !strings.Contains(fmt.Sprint(err), "overwrite survey.txt") || fileText(t, "survey.txt") != "notes" {
		t.Errorf("got %v", err)
	}
}

func TestTwoFoldersOfOneNameDoNotShareAProjectByAccident(t *testing.T) {
	inFolderOfPhotos(t)
	model := "--model=" + encodertest.Tiny(t, 1)
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.CopyFS("site-b/photos", os.DirFS("photos")))
	mustEmbed(t, "photos", model)
	if _, err := runEmbed(t, "site-b/photos", model); !strings.Contains(fmt.Sprint(err), "--project") {
		t.Errorf("got %v", err)
	}
	mustEmbed(t, "site-b/photos", model, "--project", "photos.labeler")

	check(os.Rename("site-b", "moved"))
	mustEmbed(t, "moved/photos", model)

	duplicate := t.TempDir()
	check(os.CopyFS(duplicate, os.DirFS(".")))
	t.Chdir(duplicate)
	mustEmbed(t, "moved/photos", model)
}
