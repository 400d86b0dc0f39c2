package catalog

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"labeler/internal/db"
)

func copyAlways(t *testing.T) {
	usual := mostUncopied
	mostUncopied = 0
	t.Cleanup(func() { mostUncopied = usual })
}

func wantSameCatalog(t *testing.T, got, want *Catalog) {
	t.Helper()
	if !reflect.DeepEqual(slices.Collect(got.Items()), slices.Collect(want.Items())) || !reflect.DeepEqual(ids(got), ids(want)) ||
		!reflect.DeepEqual(got.Problems(), want.Problems()) || counts(got) != counts(want) {
		t.Errorf("got %v and %v, want %v and %v", ids(got), got.Problems(), ids(want), want.Problems())
	}
}

func TestTheCopyAndLaterRowsGiveWhatTheDatabaseDoes(t *testing.T) {
	copyAlways(t)
	p := newProject(t)
	p.writePhotos(6)
	p.write("broken.jpg", []byte("no image"))
	p.synced()

	mostUncopied = 100
	check(os.Remove(p.path("0.jpg")))
	check(os.Rename(p.path("1.jpg"), p.path("moved.jpg")))
	p.write("2.jpg", photo(20))
	p.write("new.jpg", photo(21))
	p.synced()

	copied := p.open()
	check(os.Remove(copied.copyPath()))
	plain := p.open()
	if copied.lastCopied != 7 || plain.lastCopied != 0 {
		t.Fatalf("the copies reach the rows %d and %d", copied.lastCopied, plain.lastCopied)
	}
	wantSameCatalog(t, copied, plain)
}

func TestARestoredBackupIgnoresALaterCopy(t *testing.T) {
	copyAlways(t)
	p := newProject(t)
	p.writePhotos(3)
	before := p.synced()
	restored := filepath.Join(t.TempDir(), db.FileName)
	check(before.db.Backup(t.Context(), restored))
	p.writePhotos(6)
	p.synced()

	database := must(db.Open(t.Context(), restored))
	defer database.Close()
	wantSameCatalog(t, must(Open(t.Context(), database, p.options)), before)
}
