package exchange

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"
)

const (
	// manifestName is the table, beside class folders with predictions, that says which images a model sorted.
	manifestName = "labels.csv"
	// archiveComment marks an archive whose top folders are the classes, even if it has only one.
	archiveComment = "labeler class folders"
)

// writeFolders stores a copy of each image at CLASS/PATH.
func writeFolders(x *Export, store func(name string, content []byte) error) error {
	q := &x.questions[0]
	folders, taken := map[string]string{}, map[string]bool{}
	for _, class := range q.LiveClasses() {
		name := folderName(class.Name)
		// Windows and macOS would take "a" and "A" for one folder.
		if taken[strings.ToLower(name)] {
			name = percentEncode(class.Name)
		}
		folders[class.Name], taken[strings.ToLower(name)] = name, true
	}
	var manifest bytes.Buffer
	table := newCSVTable(x.columns(), &manifest)
	err := x.each(func(e *entry) error {
		answer, source := e.answer(q.ID)
		if source == "" || answer.CantTell {
			return nil
		}
		content, err := x.images.ReadFile(x.ctx, e.image.ID)
		if err != nil {
			return fmt.Errorf("copying %s: %w", e.path, err)
		}
		e.path = folders[q.ClassName(answer.Class)] + "/" + e.path
		if err := store(e.path, content); err != nil || !x.Predictions {
			return err
		}
		return table.add(e)
	})
	if err != nil || !x.Predictions {
		return err
	}
	if err := table.flush(); err != nil {
		return err
	}
	return store(manifestName, manifest.Bytes())
}

func writeArchive(x *Export, w io.Writer) error {
	archive, now := zip.NewWriter(w), time.Now()
	if err := archive.SetComment(archiveComment); err != nil {
		return err
	}
	err := writeFolders(x, func(name string, content []byte) error {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: now})
		if err == nil {
			_, err = member.Write(content)
		}
		return err
	})
	if err != nil {
		return err
	}
	return archive.Close()
}

var (
	// Besides what file systems forbid, these are names that would be read as hidden, escaped or the manifest.
	unsafeInFolder = regexp.MustCompile(`[<>:"/\\|?*]|^[.@#$]|\.$|%[0-9a-fA-F]{2}|(?i:^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|^labels\.csv$|\.labeler$)`)
	escapedByte    = regexp.MustCompile(`%[0-9A-F]{2}`)
)

// folderName is a class's name, percent-encoded where a file system would not take it.
func folderName(class string) string {
	return unsafeInFolder.ReplaceAllStringFunc(class, percentEncode)
}

func percentEncode(text string) string {
	var encoded strings.Builder
	for _, b := range []byte(text) {
		fmt.Fprintf(&encoded, "%%%02X", b)
	}
	return encoded.String()
}
