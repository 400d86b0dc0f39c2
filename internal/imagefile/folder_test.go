package imagefile

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestWalkIgnoresClutterAndFollowsLinksOnce(t *testing.T) {
	top := t.TempDir()
	for _, name := range []string{
		"photos/A.JPG", "photos/site/b.png", "photos/clip.MP4", "elsewhere/c.jpg", "beside.jpg",
		"photos/._A.JPG", "photos/Thumbs.db", "photos/A.xmp", "photos/@eaDir/A.JPG/thumb.jpg", "photos/.trash/d.jpg", "photos/p.labeler/e.jpg",
	} {
		path := filepath.Join(top, name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, nil, 0o644) != nil {
			t.Fatal("cannot write", name)
		}
	}
	for link, target := range map[string]string{
		"photos/linked.jpg": "../beside.jpg", "photos/broken.jpg": "nowhere", "photos/card": "../elsewhere", "photos/again": "site",
		"photos/site/loop": "..", "photos/up": "..", "elsewhere/back": "../photos", "photos/self": "self",
	} {
		if err := os.Symlink(target, filepath.Join(top, link)); err != nil {
			t.Skip(err)
		}
	}
	var got []string
	if err := Folder(filepath.Join(top, "photos")).Walk(t.Context(), func(e Entry) { got = append(got, e.Path) }); err != nil {
		t.Fatal(err)
	}
	slices.Sort(got)
	if want := []string{"A.JPG", "broken.jpg", "card/c.jpg", "clip.MP4", "linked.jpg", "site/b.png"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
