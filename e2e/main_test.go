// Package e2e tests the built program from outside: its commands, its API and, in Chromium and Firefox, its pages.
package e2e

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"labeler/internal/catalog"
)

// patience bounds every wait. Only a failing test uses it up.
const patience = 3 * time.Minute

// auditSeed has every run keep the same images for audits. A random seed keeps too few in one project of a hundred.
// With it, newProject keeps 2 of 12, 7 of 30, 11 of 60, 18 of 90, 33 of 150 and 59 of 300.
const auditSeed = "7"

var buildDir string

func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "labeler-e2e"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	if err := os.Setenv(catalog.SeedVariable, cmp.Or(os.Getenv(catalog.SeedVariable), auditSeed)); err != nil {
		panic(err)
	}
	m.Run()
}

// program builds labeler once, unless LABELER_BINARY names one to test.
var program = sync.OnceValues(func() (string, error) {
	// go test caches a pass until a file that the test looked at changes.
	for _, dir := range []string{"cmd", "internal", "migrations", "static", "templates", "web"} {
		_ = filepath.WalkDir(filepath.Join("..", dir), func(string, fs.DirEntry, error) error { return nil })
	}
	if path := os.Getenv("LABELER_BINARY"); path != "" {
		return path, nil
	}
	path := filepath.Join(buildDir, "labeler.exe")
	if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "../cmd/labeler").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, nil
})

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits until condition holds.
func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	if !holdsInTime(condition) {
		t.Fatalf("gave up waiting for: %s", what)
	}
}

func holdsInTime(condition func() bool) bool {
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// need skips the test if err says that something is not installed, except in CI.
func need(t testing.TB, what string, err error) {
	t.Helper()
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("CI needs %s: %v", what, err)
	} else if err != nil {
		t.Skipf("needs %s: %v", what, err)
	}
}
