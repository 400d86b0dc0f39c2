package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"strings"
	"testing"

	"labeler/internal/encoder/encodertest"
	"labeler/internal/imagefile/imagetest"
)

// cell is a 16-bit square of one brightness, on black.
func cell(brightness int) []byte {
	img := image.NewGray16(image.Rect(0, 0, 16, 16))
	draw.Draw(img, image.Rect(4, 4, 12, 12), image.NewUniform(color.Gray16{uint16(brightness)}), image.Point{}, draw.Src)
	return imagetest.PNG(img)
}

func TestSixteenBitImagesKeepTheirBrightnessInASavedModel(t *testing.T) {
	encoder := encodertest.Tiny(t, 1)
	t.Chdir(t.TempDir())
	labels := "file_name,signal\n"
	for i := 1; i <= 12; i++ {
		writeFile(t, fmt.Sprintf("plate/%02d.png", i), cell(100*i))
		labels += fmt.Sprintf("%02d.png,%s\n", i, map[bool]string{false: "dim", true: "bright"}[i > 6])
	}
	// On a scale of their own, these would be the brightest there are.
	writeFile(t, "next/a.png", cell(150))
	writeFile(t, "next/b.png", cell(250))
	writeFile(t, "next-bright/c.png", cell(1050))
	writeFile(t, "labels.csv", []byte(labels))
	labeler(t, "embed", "plate", "--model", encoder)
	labeler(t, "import", "labels.csv", "--classes", "signal")
	labeler(t, "save", "saved.model")
	for folder, want := range map[string]string{"next": "dim", "next-bright": "bright"} {
		out, _ := labeler(t, "predict", folder, "--from", "saved.model", "--model", encoder)
		for name, row := range rowsByFile(t, out) {
			if row["signal"] != want {
				t.Errorf("%s is %s", name, row["signal"])
			}
		}
	}
}

// framesAndAnswers joins the frame and one answer of each row.
func framesAndAnswers(t *testing.T, table string) (joined string) {
	records, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		for i, column := range records[0] {
			if column == "frame" {
				joined += fmt.Sprintf("%s:%s ", record[i], record[1])
			}
		}
	}
	return joined
}

func TestThePagesOfAStackAreItems(t *testing.T) {
	encoder := encodertest.Tiny(t, 1)
	stack, err := os.ReadFile("../../internal/imagefile/testdata/stack-imagej.tiff")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	writeFile(t, "plate/stack.tif", stack)
	writeFile(t, "labels.csv", []byte("file_name,frame,focus\nstack.tif,0,top\nstack.tif,1,bottom\n"))
	labeler(t, "embed", "plate", "--model", encoder)
	labeler(t, "import", "labels.csv", "--classes", "focus")
	for _, command := range [][]string{{"export"}, {"predict", "plate"}} {
		if out, _ := labeler(t, command...); framesAndAnswers(t, out) != "0:top 1:bottom " {
			t.Errorf("%s gives\n%s", command[0], out)
		}
	}
	labeler(t, "export", "--format", "folders", "--out", "sorted")
	for _, name := range []string{"sorted/top/stack.tif.png", "sorted/bottom/stack.tif@frame=1.png"} {
		if _, err := png.Decode(bytes.NewReader([]byte(fileText(t, name)))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
