package e2e

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"labeler/internal/encoder/encodertest"
	"labeler/internal/imagefile/imagetest"
)

func jpegPhoto(seed int) []byte { return imagetest.JPEG(imagetest.Scene(48, 32, uint64(seed))) }

// labelledPhotos makes a project of 1.jpg to 4.jpg, all of one size and time. The first three have a species and a nose.
func labelledPhotos(t *testing.T) *project {
	p := &project{t: t, Dir: t.TempDir()}
	for i := 1; i <= 4; i++ {
		name := fmt.Sprintf("photos/%d.jpg", i)
		p.Write(name, append(jpegPhoto(i), make([]byte, 4096)...)[:4096])
		check(t, os.Chtimes(p.Path(name), time.Unix(1e9, 0), time.Unix(1e9, 0)))
	}
	p.Write("labels.csv", []byte("file_name,species,nose_x,nose_y\n1.jpg,deer,10.1,2\n2.jpg,fox,20,3\n3.jpg,hare,30,4\n"))
	p.Run("embed", "photos", "--model="+encodertest.Tiny(t, 1))
	p.Run("import", "labels.csv")
	return p
}

func wantLabels(t *testing.T, export string, want ...string) {
	t.Helper()
	var got []string
	for line := range strings.Lines(export) {
		got = append(got, strings.Join(strings.Split(line, ",")[:4], ","))
	}
	if !slices.Equal(got[1:], want) {
		t.Errorf("got %q, want %q", got[1:], want)
	}
}

func TestLabelsFollowRenumberedFiles(t *testing.T) {
	p := labelledPhotos(t)
	for i := 4; i >= 1; i-- {
		check(t, os.Rename(p.Path(fmt.Sprintf("photos/%d.jpg", i)), p.Path(fmt.Sprintf("photos/%d.jpg", i+1))))
	}
	wantLabels(t, p.Run("export"), "2.jpg,deer,10.1,2", "3.jpg,fox,20,3", "4.jpg,hare,30,4")
	check(t, os.Rename(p.Path("photos"), p.Path("away")))
	wantLabels(t, p.Run("export"), "2.jpg,deer,10.1,2", "3.jpg,fox,20,3", "4.jpg,hare,30,4")
}

func TestLabelsOutliveAPhotoManager(t *testing.T) {
	for _, format1 := range []bool{false, true} {
		p := labelledPhotos(t)
		if format1 {
			// Format 1 knew a file by its bytes alone.
			database, err := sql.Open("sqlite", p.Path("photos.labeler/labeler.sqlite"))
			check(t, err)
			_, err = database.Exec(`UPDATE images SET picture = NULL, orientation = 0; UPDATE files SET changed = 0`)
			check(t, err)
			check(t, database.Close())
			p.Run("export")
		}
		p.Write("photos/1.jpg", imagetest.WithExif(jpegPhoto(1), 6, time.Now()))
		p.Write("photos/2.jpg", imagetest.WithSegment(jpegPhoto(2), 0xfe, []byte("five stars")))
		p.Write("photos/best/3.jpg", imagetest.WithExif(jpegPhoto(3), 3, time.Now()))
		check(t, os.Remove(p.Path("photos/3.jpg")))
		wantLabels(t, p.Run("export"), "1.jpg,deer,30,10.1", "2.jpg,fox,20,3", "best/3.jpg,hare,18,28")

		p.Write("more.csv", []byte("file_name,nose_x,nose_y\nbest/3.jpg,1,1\n"))
		p.Run("import", "more.csv")
		p.Write("photos/1.jpg", jpegPhoto(1))
		p.Write("photos/best/3.jpg", jpegPhoto(3))
		wantLabels(t, p.Run("export"), "1.jpg,deer,10.1,2", "2.jpg,fox,20,3", "best/3.jpg,hare,47,31")
	}
}

func TestARunningServerFollowsFilesThatAreSwappedAndTurned(t *testing.T) {
	p := labelledPhotos(t)
	s := p.Start("serve", "photos", "--model="+encodertest.Tiny(t, 1))
	s.awaitImages(4)
	p.Write("photos/1.jpg", jpegPhoto(2))
	p.Write("photos/2.jpg", imagetest.WithExif(jpegPhoto(1), 6, time.Now()))
	wantLabels(t, string(s.Admin.Do("GET", "/export", nil).Body), "1.jpg,fox,20,3", "2.jpg,deer,30,10.1", "3.jpg,hare,30,4")
	eventually(t, "the turned point", func() bool {
		return strings.Contains(string(s.Admin.Do("GET", "/gallery?folder=2.jpg", nil).Body), `"nose":[30,10.1]`)
	})
}

func TestAProjectThatCannotBeWrittenCanBeRead(t *testing.T) {
	for name, spoil := range map[string]string{
		"read-only": "mount -o remount,ro disk",
		"full":      "{ cat /dev/zero > disk/filler; true; }",
	} {
		t.Run(name, func(t *testing.T) {
			need(t, "user namespaces", exec.Command("unshare", "--map-root-user", "--mount", "true").Run())
			p := labelledPhotos(t)
			// A killed server leaves its last labels in the log alone.
			s := p.Start("serve", "photos", "--model="+encodertest.Tiny(t, 1))
			p.Write("more.csv", []byte("file_name,species\n2.jpg,deer\n"))
			p.Run("import", "more.csv")
			s.Kill()
			check(t, os.Rename(p.Path("photos/1.jpg"), p.Path("photos/9.jpg")))
			p.Write("photos/new.jpg", jpegPhoto(7))
			for _, leftOver := range []string{"true", "rm disk/*-shm"} {
				p.prefix = []string{"unshare", "--map-root-user", "--mount", "sh", "-c",
					"mkdir -p disk && mount -t tmpfs -o size=4m tmpfs disk && cp -r photos.labeler/* disk && " + leftOver + " && " + spoil + ` && exec "$0" "$@" --project=disk`}
				wantLabels(t, p.Run("export"), "2.jpg,deer,20,3", "3.jpg,hare,30,4", "9.jpg,deer,10.1,2")
			}
			if rows := p.Run("export", "--predictions", "--question=species"); !strings.Contains(rows, "new.jpg") {
				t.Errorf("got %s", rows)
			}
			if status := p.Run("status"); !strings.Contains(status, "on 3 images") {
				t.Errorf("got %s", status)
			}
			if _, err := p.Try("import", "labels.csv"); err == nil {
				t.Error("an import seemed to be stored")
			}
			check(t, os.Mkdir(p.Path("restored"), 0o755))
			p.Run("backup", "restored/labeler.sqlite")
			p.prefix = nil
			wantLabels(t, p.Run("export", "--project=restored"), "2.jpg,deer,20,3", "3.jpg,hare,30,4", "9.jpg,deer,10.1,2")
		})
	}
}
