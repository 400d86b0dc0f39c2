//go:build wine

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"labeler/internal/encoder/encodertest"
)

// TestUnderWine runs tests with the Windows program in place of this system's.
// Wine 8.0 lacks a call that os.RemoveAll makes, so there it cannot show that temporary directories go.
func TestUnderWine(t *testing.T) {
	useWindowsProgram(t)
	for _, c := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"from serve to export", testOnWindows},
		{"a file that is open elsewhere", testReplacingAnOpenFile},
		{"renumbered files", TestLabelsFollowRenumberedFiles},
		{"swapped files", TestARunningServerFollowsFilesThatAreSwappedAndTurned},
		{"a features file", TestImportAndExportWithoutAServer},
		{"a backup", TestABackupRestores},
		{"a second server", TestASecondServerAndANewerDatabaseAreRefused},
		{"kills", TestKillsLoseNoLabel},
		{"an interrupt", TestAnInterruptEndsTheServerCleanly},
	} {
		t.Run(c.name, c.run)
	}
}

func mustRun(t *testing.T, command *exec.Cmd) {
	t.Helper()
	// Wine's services outlive the command that starts them, and would hold a pipe open.
	command.Stderr = os.Stderr
	if err := command.Run(); err != nil {
		t.Fatalf("%s: %v", command, err)
	}
}

// useWindowsProgram has every command run labeler.exe, in a new Wine prefix, until the test ends.
func useWindowsProgram(t *testing.T) {
	_, err := findProgram("wine")
	need(t, "Wine", err)
	dir := t.TempDir()
	exe := os.Getenv("LABELER_EXE")
	if exe == "" {
		exe = filepath.Join(dir, "labeler.exe")
		build := exec.Command("go", "build", "-ldflags=-s -w", "-o", exe, "../cmd/labeler")
		build.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64")
		mustRun(t, build)
	}

	prefix := filepath.Join(dir, "prefix")
	check(t, os.Mkdir(prefix, 0o700))
	t.Setenv("WINEPREFIX", prefix)
	t.Setenv("WINEDEBUG", "-all")
	t.Setenv("LC_ALL", "C.UTF-8")
	// This keeps Wine from fetching Mono and Gecko, and from adding to the desktop's menus.
	t.Setenv("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=")
	mustRun(t, exec.Command("wineserver", "--persistent=300"))
	t.Cleanup(func() {
		mustRun(t, exec.Command("wineserver", "--kill"))
		mustRun(t, exec.Command("wineserver", "--wait"))
	})
	mustRun(t, exec.Command("wine", "wineboot", "--init"))
	supplyProcessPrng(t, filepath.Join(prefix, "drive_c/windows/system32/bcryptprimitives.dll"))

	launcher := filepath.Join(dir, "labeler")
	t.Setenv("LABELER_EXE", exe)
	check(t, os.WriteFile(launcher, []byte("#!/bin/sh\nexec wine \"$LABELER_EXE\" \"$@\"\n"), 0o755))
	native := program
	program = func() (string, error) { return launcher, nil }
	t.Cleanup(func() { program = native })
}

// supplyProcessPrng stands in for a library that every Go program needs, and that Wine 8.0 lacks.
// Its one function is forwarded to RtlGenRandom, which takes the same arguments.
func supplyProcessPrng(t *testing.T, library string) {
	if _, err := os.Stat(library); err == nil {
		return
	}
	exports := filepath.Join(t.TempDir(), "exports.def")
	check(t, os.WriteFile(exports, []byte("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n"), 0o644))
	mustRun(t, exec.Command("ld", "-m", "i386pep", "--shared", "--entry=0", "-o", library, exports))
}

// windowsPath is how Wine's programs name an absolute path.
func windowsPath(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }

func testOnWindows(t *testing.T) {
	const folder, projectDir = "Fotos März #1 100%", "Fotos März #1 100%.labeler"
	p := newProject(t, 30)
	renamed := strings.NewReplacer("site0/", "Süd/Kamera 1/é", "site1/", "北/")
	truths := map[string]truth{}
	for name, is := range p.Truth {
		photo, err := os.ReadFile(p.Path("photos/" + name))
		check(t, err)
		p.Write(folder+"/"+renamed.Replace(name), photo)
		truths[renamed.Replace(name)] = is
	}
	p.Truth = truths
	encoder := "--model=" + windowsPath(encodertest.Tiny(t, 1))
	if version := p.Run("version"); !strings.Contains(version, "windows/amd64") {
		t.Fatalf("this is %s", version)
	}

	s := p.Start("serve", windowsPath(p.Path(folder))+`\`, encoder, speciesFlag, ageFlag)
	s.awaitImages(30)
	labelled := map[string]bool{}
	for _, name := range s.Admin.Label(8, "species", "age") {
		labelled[name] = true
	}
	if reply := s.Admin.Do("GET", strings.TrimPrefix(s.Admin.Next().Image.URL, "/api/v1"), nil); !strings.HasPrefix(reply.Header.Get("Content-Type"), "image/") {
		t.Errorf("an image is %d %s", reply.Status, reply.Body)
	}

	// The sheet is as Excel saves it, with the paths that Explorer copies.
	sheet := "\ufefffile_name,species,age\r\n"
	for name, is := range p.Truth {
		if !labelled[name] && len(labelled) < 20 {
			labelled[name] = true
			sheet += fmt.Sprintf("%s,%s,%v\r\n", windowsPath(p.Path(folder+"/"+name)), is.Species, is.Age)
		}
	}
	p.Write("Listen/Übersicht.csv", []byte(sheet))
	p.Run("import", `Listen\Übersicht.csv`)
	eventually(t, "the server to see the import", func() bool { return s.Admin.Status().Labels == 20 })

	s.Kill()
	p.Write(folder+"/北/новый.jpg", jpegPhoto(1))
	s.Restart()
	s.awaitImages(31)

	// These run beside the server, which holds the database and the cache open.
	written := func(name string) []map[string]string {
		text, err := os.ReadFile(p.Path(name))
		check(t, err)
		return exportedRows(t, strings.TrimPrefix(string(text), "\ufeff"))
	}
	p.Run("export", "--predictions", "--force", `--out=Listen\Übersicht.csv`)
	exported := written("Listen/Übersicht.csv")
	for _, row := range exported {
		name := row["file_name"]
		if labelled[name] != (row["source"] == "human") || row["species"] == "" || labelled[name] && row["species"] != p.Truth[name].Species {
			t.Errorf("a row is %v", row)
		}
	}
	p.Run("save", `Listen\春.model`)
	p.Run("predict", folder+`\Süd`, `--from=Listen\春.model`, encoder, `--out=Listen\Süd.csv`)
	predicted := written("Listen/Süd.csv")
	for _, row := range predicted {
		if _, known := p.Truth["Süd/"+row["file_name"]]; !known || row["species"] == "" {
			t.Errorf("a prediction is %v", row)
		}
	}
	fromProject := exportedRows(t, p.Run("predict", folder+`\北`))
	if len(exported) != 31 || len(predicted) != 15 || len(fromProject) != 16 {
		t.Errorf("there are %d, %d and %d rows, want 31, 15 and 16", len(exported), len(predicted), len(fromProject))
	}

	p.Run("export", "--format=folders", "--question=species", `--out=Listen\Arten`)
	for name := range labelled {
		_, err := os.Stat(p.Path("Listen/Arten/" + p.Truth[name].Species + "/" + name))
		check(t, err)
	}
	check(t, os.Mkdir(p.Path("Sicherung ä"), 0o755))
	p.Run("backup", `Sicherung ä\labeler.sqlite`)
	s.Stop()
	if restored := p.Run("export", "--project=Sicherung ä"); restored != p.Run("export", "--project="+projectDir) {
		t.Errorf("the backup holds\n%s", restored)
	}
}

func testReplacingAnOpenFile(t *testing.T) {
	p := labelledPhotos(t)
	s := p.Start("serve", "photos", "--model="+encodertest.Tiny(t, 1))
	// The server holds this file open, as a spreadsheet would hold an earlier export.
	export := []string{"export", "--format=csv", "--force", `--out=photos.labeler\serve.lock`}
	if _, err := p.Try(export...); err == nil || !strings.Contains(err.Error(), "open in another program") {
		t.Errorf("got %v", err)
	}
	s.Stop()
	p.Run(export...)
}
