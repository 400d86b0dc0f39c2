package boxes

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxTextBytes is ample for maxBoxes lines.
const maxTextBytes = 16 << 20

// classLists name the classes, one a line.
var classLists = []string{"classes.txt", "obj.names", "labels.txt"}

// readYOLO reads a text file for each image, or only one. A line holds a class's number, the
// centre and the size of a box in fractions of the image, and perhaps a confidence.
func readYOLO(folder fs.FS, only string) (*List, error) {
	var texts, classes []string
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		base := path.Base(name)
		switch hidden := name != "." && (strings.HasPrefix(base, ".") || base == "__MACOSX"); {
		case err != nil:
			return err
		case entry.IsDir() && (hidden || (only != "" && name != ".")):
			return fs.SkipDir
		case slices.Contains(classLists, base):
			classes, err = readLines(folder, name)
		case !hidden && !entry.IsDir() && path.Ext(name) == ".txt" && (only == "" || name == only):
			texts = append(texts, name)
		}
		return err
	})
	if err != nil {
		return nil, invalid("%v", err)
	}
	list := &List{Confidence: DefaultConfidence}
	for _, name := range texts {
		lines, err := readLines(folder, name)
		if err != nil {
			return nil, invalid("%v", err)
		}
		// A data set has other texts too: its description, and lists of its images.
		if len(lines) > 0 && !startsWithNumber(lines[0]) {
			continue
		}
		file := File{Path: imageOf(folder, name), Relative: true}
		for _, line := range lines {
			if err := file.addLine(line, classes); err != nil {
				return nil, invalid("%.200s, at %.80q: %v", name, line, err)
			}
		}
		list.Files = append(list.Files, file)
	}
	if len(list.Files) == 0 {
		return nil, invalid("there is no text file of YOLO's, with a line such as 0 0.5 0.5 0.2 0.1 for each box")
	}
	return list, nil
}

// readLines leaves out blank lines.
func readLines(folder fs.FS, name string) (lines []string, err error) {
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	limited := &io.LimitedReader{R: file, N: maxTextBytes}
	scanner := bufio.NewScanner(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, maxTextBytes)
	for scanner.Scan() {
		if line := strings.TrimSpace(scanner.Text()); line != "" {
			lines = append(lines, line)
		}
	}
	if limited.N == 0 && startsWithNumber(strings.Join(lines[:min(1, len(lines))], "")) {
		return nil, fmt.Errorf("%s is over %d MiB", name, maxTextBytes>>20)
	}
	return lines, scanner.Err()
}

func startsWithNumber(line string) bool {
	words := strings.Fields(line)
	if len(words) < 2 {
		return false
	}
	_, err := strconv.ParseFloat(words[0], 64)
	return err == nil
}

// imageOf returns the path of a text's image, without an extension. A data set keeps it under images where the text is under labels.
func imageOf(folder fs.FS, text string) string {
	parts := strings.Split(strings.TrimSuffix(text, ".txt"), "/")
	for i := len(parts) - 2; i >= 0; i-- {
		if parts[i] != "labels" && parts[i] != "obj_train_data" {
			continue
		}
		parts[i] = "images"
		if _, err := fs.Stat(folder, path.Join(parts[:i+1]...)); err != nil {
			parts = parts[i+1:]
		}
		break
	}
	return path.Join(parts...)
}

func (f *File) addLine(line string, classes []string) error {
	var numbers []float64
	for word := range strings.FieldsSeq(line) {
		number, err := strconv.ParseFloat(word, 64)
		if err != nil {
			return fmt.Errorf("%.50q is not a number", word)
		}
		numbers = append(numbers, number)
	}
	if len(numbers) == 5 {
		numbers = append(numbers, 1)
	}
	if len(numbers) != 6 {
		return errors.New("a box has five numbers, or six with its confidence; outlines, turned boxes and poses are not read")
	}
	category := strconv.FormatFloat(numbers[0], 'f', -1, 64)
	if class := int(numbers[0]); class >= 0 && class < len(classes) {
		category = classes[class]
	}
	width := numbers[3]
	height := numbers[4]
	return f.add(Box{Area: [4]float64{numbers[1] - width/2, numbers[2] - height/2, width, height}, Confidence: numbers[5], Category: category})
}
