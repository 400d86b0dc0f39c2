package labelfile

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"labeler/internal/question"
)

const (
	// manifestName is the table, beside class folders with predictions, that says which images a model sorted.
	manifestName = "labels.csv"
	// archiveComment marks an archive whose top folders are the classes, even if it has only one.
	archiveComment = "labeler class folders"
)

// writeFolders stores a copy of each image at CLASS/PATH, or at SPLIT/CLASS/PATH.
func writeFolders(c *Content, store storeFile) error {
	q := &c.Questions[0]
	folders := classFolders(q)
	var manifest bytes.Buffer
	table := newCSVTable(c.columns(), &manifest)
	err := c.Entries(func(e *Entry) error {
		answer, source := e.answer(q.ID)
		if source == "" || answer.CantTell {
			return nil
		}
		folder := pick(c.Split, e.Part.String()+"/", "") + folders[q.ClassName(answer.Class)] + "/"
		if err := c.copyImage(e, folder, store); err != nil || !c.Predictions {
			return err
		}
		e.Path = folder + e.copyName()
		return table.add(e)
	})
	if err != nil || !c.Predictions {
		return err
	}
	if err := table.flush(); err != nil {
		return err
	}
	return store(manifestName, manifest.Bytes())
}

func (c *Content) copyImage(e *Entry, folder string, store storeFile) error {
	content, err := c.ReadImage(e)
	if err != nil {
		return question.Errorf(question.Unavailable, "%s could not be copied: %v", e.Path, err)
	}
	return store(folder+e.copyName(), content)
}

// classFolders gives each class the name of a folder.
func classFolders(q *question.Question) map[string]string {
	folders := map[string]string{}
	taken := map[string]bool{}
	for _, class := range q.LiveClasses() {
		name := folderName(class.Name)
		// Windows and macOS would take "a" and "A" for one folder.
		if taken[strings.ToLower(name)] {
			name = percentEncode(class.Name)
		}
		folders[class.Name] = name
		taken[strings.ToLower(name)] = true
	}
	return folders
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
