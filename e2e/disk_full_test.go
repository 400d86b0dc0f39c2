package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// The project lives on a real, small file system, mounted in a namespace that ends with the test.
func TestAFullDiskGivesAClearErrorAndRecovers(t *testing.T) {
	p := newProject(t, 200)
	check(t, os.Mkdir(p.Path("disk"), 0o755))
	const mount = "mount -t tmpfs -o size=4m tmpfs disk && echo mounted && exec cat"
	holder := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", mount)
	holder.Dir = p.Dir
	hold, err := holder.StdinPipe()
	check(t, err)
	said, err := holder.StdoutPipe()
	check(t, err)
	need(t, "unshare", holder.Start())
	t.Cleanup(func() { _, _ = hold.Close(), holder.Wait() })
	_, err = fmt.Fscan(said, new(string))
	need(t, "user namespaces", err)
	p.prefix = []string{"nsenter", "--preserve-credentials", "--user", "--mount", "--wd", "--target", fmt.Sprint(holder.Process.Pid)}
	filler := fmt.Sprintf("/proc/%d/cwd/disk/filler", holder.Process.Pid)

	s := p.Serve(speciesFlag, "--project=disk/photos.labeler")
	saved := len(s.Admin.Label(3, "species"))
	if os.WriteFile(filler, make([]byte, 5<<20), 0o644) == nil {
		t.Fatal("the disk did not fill")
	}
	var label object
	var reply response
	for reply.Status != 507 {
		next := s.Admin.Next()
		label = object{"lease": next.Lease, "unnameable": true, "next": false}
		if reply = s.Admin.Do("POST", "/labels", label); reply.Status == 200 {
			saved++
		} else if !strings.Contains(string(reply.Body), "not saved: the disk that holds the project is full") {
			t.Fatalf("got %d %s", reply.Status, reply.Body)
		}
		s.Admin.Get(strings.TrimPrefix(next.Image.URL, "/api/v1"), nil)
	}
	if labels := s.Admin.Status().Labels; labels != saved {
		t.Errorf("%d labels were acknowledged, and %d count", saved, labels)
	}

	check(t, os.Remove(filler))
	s.Admin.Post("/labels", label, nil)
	s.Kill()
	s.Restart()
	if labels := s.Admin.Status().Labels; labels != saved+1 {
		t.Errorf("after a restart %d labels count, want %d", labels, saved+1)
	}
}
