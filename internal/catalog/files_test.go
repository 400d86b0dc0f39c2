package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"labeler/internal/features"
	"labeler/internal/imagefile/imagetest"
	"labeler/internal/question"
)

func TestOddNamesAndCopies(t *testing.T) {
	p := newProject(t)
	names := []string{"a+b #1?%20.jpg", "one/caf\u00e9.jpg", "two/cafe\u0301.jpg", "사슴.JPG", "siteA/001.jpg", "siteB/001.jpg"}
	for i, name := range names {
		p.write(name, photo(i))
	}
	p.write("png.jpg", imagetest.PNG(imagetest.Scene(9, 7, 1)))
	p.write("copy.jpg", photo(0))
	for _, c := range []*Catalog{p.synced(), p.open()} {
		p.wantCounts(c, Progress{Files: 8, Images: 7, Embedded: 7})
		byPath := ids(c)
		if byPath["copy.jpg"] != byPath[names[0]] {
			t.Error("a copy is another image")
		}
		for i, name := range names {
			if !bytes.Equal(must(c.ReadFile(t.Context(), byPath[name])), photo(i)) {
				t.Errorf("%q is another image", name)
			}
		}
		if _, kind, err := c.Render(t.Context(), byPath["png.jpg"], Screen); kind != "image/png" {
			t.Errorf("rendered as %q, %v", kind, err)
		}
	}
}

func TestBadFilesAreListedAndStopNothing(t *testing.T) {
	p := newProject(t)
	p.writePhotos(2)
	garbled := imagetest.PNG(imagetest.Scene(30, 30, 1))
	clear(garbled[100:200])
	for name, data := range map[string][]byte{
		"empty.jpg": nil, "half.jpg": photo(9)[:640], "garbled.png": garbled, "raw.CR2": photo(3), "._0.jpg": nil, "line\nbreak.jpg": photo(4),
	} {
		p.write(name, data)
	}
	if os.WriteFile(p.path("caf\xe9.jpg"), photo(5), 0o644) != nil || os.Symlink("nowhere", p.path("link.jpg")) != nil {
		t.Skip("this file system cannot hold the fixture")
	}
	for _, c := range []*Catalog{p.synced(), p.open(), p.synced()} {
		p.wantCounts(c, Progress{Files: 2, Images: 2, Embedded: 2, Unreadable: 7})
		p.wantProblems(c, "unreadable caf\uFFFD.jpg", "unreadable empty.jpg", "unreadable garbled.png", "unreadable half.jpg",
			"unreadable line\nbreak.jpg", "unreadable link.jpg", "unreadable raw.CR2")
	}
	p.write("half.jpg", photo(9))
	p.wantCounts(p.synced(), Progress{Files: 3, Images: 3, Embedded: 3, Unreadable: 6})
}

func TestImagesFollowTheirContentWithoutARestart(t *testing.T) {
	p := newProject(t)
	p.writePhotos(4)
	c := p.running()
	p.settle(c)
	before, pool := ids(c), c.Features()

	check(errors.Join(os.Rename(p.path("0.jpg"), p.path("renamed.jpg")), os.Remove(p.path("1.jpg"))))
	p.write("2.jpg", photo(20))
	p.write("new/5.jpg", photo(5))
	c.Rescan()
	p.settle(c)
	for _, c := range []*Catalog{c, p.open()} {
		p.wantCounts(c, Progress{Files: 4, Images: 4, Embedded: 4, Missing: 2})
		p.wantProblems(c, "changed 2.jpg", "missing 1.jpg")
		if after := ids(c); after["renamed.jpg"] != before["0.jpg"] || after["2.jpg"] == before["2.jpg"] || after["0.jpg"] != 0 {
			t.Errorf("before %v, after %v", before, after)
		}
		for _, id := range c.Missing() {
			if img, _ := c.Image(id); before[img.Path] != id || classToken(c, id) == nil {
				t.Errorf("%+v lost its path or its features", img)
			}
		}
	}
	for row := range pool.Len() {
		if c.Features().Image(row) != pool.Image(row) {
			t.Errorf("row %d moved", row)
		}
	}
	if _, ok := pool.Row(ids(c)["new/5.jpg"]); ok {
		t.Error("an old snapshot has a new row")
	}

	p.write("found.jpg", photo(1))
	c.Rescan()
	p.settle(c)
	if p.wantProblems(c, "changed 2.jpg"); ids(c)["found.jpg"] != before["1.jpg"] {
		t.Error("a file that came back is another image")
	}
}

func TestShowingAnOverwrittenFileIsRefusedAndNoticed(t *testing.T) {
	p := newProject(t)
	p.writePhotos(2)
	c := p.running()
	p.settle(c)
	p.write("0.jpg", photo(7))
	if _, _, err := c.Render(t.Context(), ids(c)["0.jpg"], Full); question.CodeOf(err) != question.NotFound {
		t.Errorf("got %v", err)
	}
	p.settle(c)
	p.wantProblems(c, "changed 0.jpg")
}

func TestAnUnmountedDriveForgetsNothing(t *testing.T) {
	p := newProject(t)
	p.writePhotos(3)
	before := ids(p.synced())
	away := filepath.Join(p.root, "away")
	check(os.Rename(p.path(""), away))
	c := p.running()
	for _, mountPoint := range []bool{false, true} {
		if mountPoint {
			check(os.Mkdir(p.path(""), 0o755))
			c.Rescan()
		}
		p.await(c, func(progress Progress) bool { return !progress.Busy && progress.Trouble != "" })
		if progress := c.Progress(); !progress.Unreachable || !strings.Contains(progress.Trouble, "mounted") {
			t.Errorf("got %+v", progress)
		}
		if _, _, err := c.Render(t.Context(), 1, Full); question.CodeOf(err) != question.Unavailable {
			t.Errorf("rendering gave %v", err)
		}
		p.wantCounts(c, Progress{Files: 3, Images: 3, Embedded: 3})
	}
	check(errors.Join(os.Remove(p.path("")), os.Rename(away, p.path(""))))
	c.Rescan()
	p.await(c, func(progress Progress) bool { return !progress.Busy && progress.Trouble == "" })
	if !maps.Equal(ids(c), before) || c.Progress().Unreachable {
		t.Errorf("got %v, %+v", ids(c), c.Progress())
	}
}

func TestTheFolderAndTheProjectCanMove(t *testing.T) {
	p := newProject(t)
	p.writePhotos(3)
	first := p.synced()
	before := ids(first)
	check(first.db.Close())

	moved := filepath.Join(t.TempDir(), "moved")
	check(os.Rename(p.root, moved))
	p.root, p.options = moved, Options{CacheDir: filepath.Join(moved, "project", "cache")}
	if c := p.synced(); c.Location() != p.path("") || !maps.Equal(ids(c), before) {
		t.Errorf("together: %s, %v", c.Location(), ids(c))
	}
	p.options.Images, p.options.Model = t.TempDir(), first.options.Model
	check(os.CopyFS(p.options.Images, os.DirFS(p.path(""))))
	if c := p.synced(); !maps.Equal(ids(c), before) || c.Count() != 3 {
		t.Errorf("copied: %v", ids(c))
	}
}

func TestARestartComparesOnlySizesAndTimes(t *testing.T) {
	p := newProject(t)
	p.writePhotos(3)
	p.synced()
	if c := p.synced(); c.Progress().Done != 0 {
		t.Errorf("%d files were read again", c.Progress().Done)
	}
}

// Two catalogs take turns, as a server and an import do.
func TestAnyHistoryLeavesTheIndexTrue(t *testing.T) {
	p := newProject(t)
	p.useFeatures("keep.jpg")
	p.write("keep.jpg", photo(99))
	catalogs := []*Catalog{p.open(), p.open()}
	contents, onDisk := [][]byte{photo(0), photo(1), photo(2), []byte("junk")}, map[string]int{}
	idOf := map[features.Hash]question.ImageID{}
	rapid.Check(t, func(t *rapid.T) {
		for range rapid.IntRange(1, 3).Draw(t, "changes") {
			name := fmt.Sprint(rapid.IntRange(0, 4).Draw(t, "file"), ".jpg")
			if onDisk[name] = rapid.IntRange(-1, 3).Draw(t, "content"); onDisk[name] >= 0 {
				p.write(name, contents[onDisk[name]])
			} else {
				check(os.RemoveAll(p.path(name)))
			}
		}
		c := rapid.SampledFrom(catalogs).Draw(t, "catalog")
		check(c.Sync(t.Context(), nil, nil))
		want, distinct := Progress{Files: 1, Embedded: 1}, map[int]bool{99: true}
		for name, content := range onDisk {
			if content == 3 {
				want.Unreadable++
			} else if content >= 0 {
				want.Files++
				distinct[content] = true
				id, hash := ids(c)[name], features.HashOf(contents[content])
				if img, _ := c.Image(id); (idOf[hash] != 0 && idOf[hash] != id) || img.Missing || onDisk[img.Path] != content {
					t.Fatalf("%s is %+v, and was image %d", name, img, idOf[hash])
				}
				idOf[hash] = id
			}
		}
		want.Images, want.Missing = len(distinct), c.Count()-len(distinct)
		reopened := must(Open(t.Context(), c.db, p.options))
		if counts(c) != want || counts(reopened) != want || !slices.Equal(c.Missing(), reopened.Missing()) {
			t.Fatalf("got %+v, and %+v after reopening; want %+v", counts(c), counts(reopened), want)
		}
	})
}
