package e2e

import (
	"database/sql"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"
)

var killRounds = flag.Int("kill-rounds", 5, "how often TestKillsLoseNoLabel kills the server")

func TestKillsLoseNoLabel(t *testing.T) {
	p := newProject(t, 300+60**killRounds)
	// A server reads at low priority, which on a busy machine takes too long for this many.
	p.Run("embed", "photos", "--features=features.npy")
	s := p.Serve(crowdFlag)
	crowd := s.Crowd(30 * time.Millisecond)
	for round := range *killRounds {
		// Every fifth kill may strike while the server is still finding its feet.
		if round%5 != 4 {
			crowd.AwaitMore(1)
		}
		time.Sleep(rand.N(50 * time.Millisecond))
		s.Kill()
		s.Restart()
	}
	crowd.Verify()
	t.Logf("%d kills, %d labels, %d requests sent again", *killRounds, crowd.Acknowledged.Load(), crowd.Retries.Load())
}

func TestCommandsWorkWhilePeopleLabel(t *testing.T) {
	s := serve(t, 1000, crowdFlag)
	crowd := s.Crowd(800 * time.Millisecond)
	crowd.AwaitMore(20)
	sheet := "file_name,age,annotator\n"
	for i := range 100 {
		sheet += fmt.Sprintf("site0/%04d.png,%d,imported\n", 2*i, i)
	}
	s.Write("sheet.csv", []byte(sheet))
	before := crowd.Acknowledged.Load()
	s.Run("backup", "copy.sqlite")
	s.Run("import", "sheet.csv")
	if rows := strings.Count(s.Run("export"), "\n") - 1; int64(rows) < before {
		t.Errorf("the export has %d rows, after %d labels", rows, before)
	}
	s.Run("status")
	crowd.AwaitMore(1)
	crowd.Verify()
	if copied := crowd.StoredIn("copy.sqlite"); copied < before || crowd.Retries.Load() > 0 {
		t.Errorf("the backup has %d of %d labels, and %d requests failed", copied, before, crowd.Retries.Load())
	}
	eventually(t, "the server to see the import", func() bool { return int64(s.Admin.Status().Labels) == crowd.Acknowledged.Load()+100 })
}

func TestABackupRestores(t *testing.T) {
	s := serve(t, 20, speciesFlag)
	s.Admin.Label(7, "species")
	exported := s.Run("export")
	s.Run("backup", "copy.sqlite")
	if _, err := s.Try("backup", "copy.sqlite"); err == nil || !strings.Contains(err.Error(), "exists already") {
		t.Errorf("a second backup to the same file gave %v", err)
	}
	s.Kill()
	check(t, os.RemoveAll(s.Path("photos.labeler")))
	check(t, os.Mkdir(s.Path("photos.labeler"), 0o755))
	check(t, os.Rename(s.Path("copy.sqlite"), s.Path("photos.labeler/labeler.sqlite")))
	s.Restart()
	s.Admin.Label(1, "species")
	for line := range strings.Lines(exported) {
		if !strings.Contains(s.Run("export"), line) {
			t.Errorf("the restored project lacks %s", line)
		}
	}
}

func TestAnInterruptEndsTheServerCleanly(t *testing.T) {
	s := serve(t, 400, crowdFlag)
	crowd := s.Crowd(100 * time.Millisecond)
	crowd.AwaitMore(20)
	s.Stop()
	if _, err := os.Stat(s.Path("photos.labeler/labeler.sqlite-wal")); !os.IsNotExist(err) {
		t.Errorf("the database was not closed: %v", err)
	}
	s.Restart()
	crowd.Verify()
}

func TestASecondServerAndANewerDatabaseAreRefused(t *testing.T) {
	s := serve(t, 3, speciesFlag)
	refuses := func(reason string, args ...string) {
		t.Helper()
		if _, err := s.Try(args...); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%v: got %v, want %q", args, err, reason)
		}
	}
	again := []string{"serve", "photos", "--features=features.npy", "--addr", strings.TrimPrefix(s.URL, "http://")}
	refuses("already serving", again...)
	s.Stop()

	database, err := sql.Open("sqlite", s.Path("photos.labeler/labeler.sqlite"))
	check(t, err)
	_, err = database.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
	check(t, err)
	check(t, database.Close())
	refuses("newer labeler", again...)
	refuses("newer labeler", "status")
}
