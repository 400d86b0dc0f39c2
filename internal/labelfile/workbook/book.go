// Package workbook reads the stored values of an xlsx file (ECMA-376, part 1, chapter 18).
//
// Excelize's row reader will not do for an import: it takes damaged XML for the end of the sheet,
// does not say which cells are booleans or formulas, and is several times slower.
package workbook

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// maxStrings bounds the memory that a small, highly compressed file can ask for.
const maxStrings = 20_000_000

// Book is an open workbook.
type Book struct {
	// Sheets lists the visible ones.
	Sheets []Sheet
	// From1904 says that dates count from 1904, and not from 1900.
	From1904 bool

	parts   map[string]*zip.File
	strings []string
}

// Sheet is one sheet of a Book.
type Sheet struct {
	Name string
	part string
}

// Open reads what the sheets share. It refuses a workbook that unpacks to more than maxBytes.
func Open(archive *zip.Reader, maxBytes uint64) (*Book, error) {
	b := &Book{parts: map[string]*zip.File{}}
	room := maxBytes
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return nil, fmt.Errorf("it unpacks to more than %d MiB; split it, or save it as CSV", maxBytes>>20)
		}
		room -= part.UncompressedSize64
		b.parts[partKey(part.Name)] = part
	}
	root, err := b.linksOf("")
	if err != nil {
		return nil, err
	}
	main := root.ofType("officeDocument")
	if path.Ext(main) != ".xml" {
		return nil, errors.New("it is not of the xlsx kind; save it as xlsx or as CSV")
	}
	related, err := b.linksOf(main)
	if err != nil {
		return nil, err
	}
	if err := b.listSheets(main, related); err != nil {
		return nil, err
	}
	if part := related.ofType("sharedStrings"); part != "" {
		err = b.readStrings(part)
	}
	return b, err
}

func (b *Book) listSheets(main string, related links) error {
	var listed struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := b.decode(main, &listed); err != nil {
		return err
	}
	b.From1904 = listed.Properties.From1904
	// Each part is read once, however many sheets claim it.
	unclaimed := map[string]bool{}
	targets := map[string]string{}
	for _, l := range related {
		targets[l.ID] = partKey(l.Target)
		unclaimed[partKey(l.Target)] = true
	}
	for _, sheet := range listed.Sheets {
		if sheet.State == "hidden" || sheet.State == "veryHidden" {
			continue
		}
		part := targets[sheet.Link]
		if !unclaimed[part] {
			return fmt.Errorf("the sheet %.80q is missing", sheet.Name)
		}
		b.Sheets = append(b.Sheets, Sheet{sheet.Name, part})
		unclaimed[part] = false
	}
	return nil
}

func (b *Book) readStrings(part string) error {
	return b.walk(part, func(e *element) error {
		if string(e.name) != "si" || !e.ends {
			return nil
		}
		if b.strings = append(b.strings, e.takeText()); len(b.strings) > maxStrings {
			return fmt.Errorf("it has more than %d different texts; split it", maxStrings)
		}
		return nil
	})
}

// link leads from one part of the archive to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:",attr"`
	Target string `xml:",attr"`
}

type links []link

// linksOf returns a part's links, or with no part the archive's own. Their targets count from the archive's root.
func (b *Book) linksOf(part string) (links, error) {
	dir, name := path.Split(part)
	var listed struct {
		Links links `xml:"Relationship"`
	}
	err := b.decode(dir+"_rels/"+name+".rels", &listed)
	for i, l := range listed.Links {
		if !path.IsAbs(l.Target) {
			listed.Links[i].Target = dir + l.Target
		}
	}
	return listed.Links, err
}

func (ls links) ofType(kind string) (target string) {
	if i := slices.IndexFunc(ls, func(l link) bool { return path.Base(l.Type) == kind }); i >= 0 {
		return ls[i].Target
	}
	return ""
}

// partKey is equal for all spellings of a part's name, in which letter case does not count.
func partKey(name string) string {
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

func (b *Book) open(part string) (io.ReadCloser, error) {
	file := b.parts[partKey(part)]
	if file == nil {
		return nil, fmt.Errorf("its part %.80q is missing", part)
	}
	return file.Open()
}

// decode reads one of the small parts that describe the others.
func (b *Book) decode(part string, into any) error {
	const maxBytes = 16 << 20
	file, err := b.open(part)
	if err != nil {
		return err
	}
	defer file.Close()
	return xml.NewDecoder(io.LimitReader(file, maxBytes)).Decode(into)
}
