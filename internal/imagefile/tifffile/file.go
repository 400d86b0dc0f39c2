// Package tifffile reads TIFF and BigTIFF files as cameras, scanners and microscopes write them: strips or tiles,
// interleaved or planar, with samples of any type. The channels of a stack make one picture, and its other pages one each.
package tifffile

import (
	"errors"
	"fmt"
	"hash"
	"image"
	"image/color"
	"slices"

	"labeler/internal/imagefile/bands"
)

// maxBytes bounds the samples of one picture.
const maxBytes = 2 << 30

// File is a parsed TIFF file. It refers to the source that it was parsed from.
type File struct {
	// Profile is an ICC profile, and may be empty.
	Profile []byte

	pages []*page
	// A picture is made of so many channels, on pages that lie distance apart.
	channels, distance int
	tints              []color.NRGBA
}

// Parse reads the header of every page.
func Parse(source Source) (*File, error) {
	directories, err := readDirectories(source)
	if err != nil {
		return nil, err
	}
	f := &File{Profile: directories[0].field(tagProfile).bytes, channels: 1, distance: 1}
	for i, d := range directories {
		const reducedOrMask = 1 | 4
		if i > 0 && d.integer(tagSubfileType, 0)&reducedOrMask != 0 {
			continue
		}
		p, err := newPage(d)
		if err == nil {
			err = errors.Join(p.checkCompression(), p.checkEnd())
		}
		if err != nil {
			return nil, err
		}
		f.pages = append(f.pages, p)
	}
	return f, f.arrange()
}

// arrange takes the first description that fits the pages.
func (f *File) arrange() error {
	first := f.pages[0]
	for _, s := range describedStacks(first) {
		if len(f.pages) == 1 && s.axes == "CT" {
			if err := f.addUnlistedPages(s.pages()); err != nil {
				return err
			}
		}
		alike := !slices.ContainsFunc(f.pages, func(p *page) bool { return p.size != first.size || p.layout != first.layout })
		if s.pages() == 0 || len(f.pages)%s.pages() != 0 || !alike {
			continue
		}
		channels, distance := s.channels()
		if channels > 1 && channels <= maxSamples && first.samples == 1 {
			f.channels = channels
			f.distance = distance
			f.tints = distinct(s.tints)
			return nil
		}
	}
	return nil
}

// addUnlistedPages is for ImageJ's large stacks, whose pages follow the first without directories.
func (f *File) addUnlistedPages(count int) error {
	first := f.pages[0]
	if first.integer(tagCompression, uncompressed) != uncompressed {
		return nil
	}
	for i := 1; i < count; i++ {
		next := *first
		next.shift = uint64(i) * uint64(first.bytes())
		if err := next.checkEnd(); err != nil {
			return err
		}
		f.pages = append(f.pages, &next)
	}
	return nil
}

func (p *page) bytes() float64 {
	return float64(p.size.X) * float64(p.size.Y) * float64(p.samples*p.layout.Type.Bits) / 8
}

// distinct drops tints that would not tell the channels apart, such as the white that is OME's default.
func distinct(tints []color.NRGBA) []color.NRGBA {
	if len(slices.Compact(slices.Clone(tints))) < 2 {
		return nil
	}
	return tints
}

// Len returns the number of pictures.
func (f *File) Len() int { return len(f.pages) / f.channels }

func (f *File) page(picture, channel int) *page {
	return f.pages[(picture/f.distance*f.channels+channel)*f.distance+picture%f.distance]
}

// Only returns a file of one of the pictures, which takes its bytes from another source of the same file.
func (f *File) Only(picture int, source Source) *File {
	only := &File{Profile: f.Profile, channels: f.channels, distance: 1, tints: f.tints}
	for channel := range f.channels {
		p := *f.page(picture, channel)
		p.container = &container{Source: source, order: p.order, word: p.word}
		only.pages = append(only.pages, &p)
	}
	return only
}

// Describe returns a picture's size and the layout of its samples.
func (f *File) Describe(picture int) (image.Point, bands.Layout) {
	first := f.page(picture, 0)
	if f.channels == 1 {
		return first.size, first.layout
	}
	return first.size, bands.Layout{Colours: bands.Channels, Type: first.layout.Type, Count: f.channels}
}

// Decode returns a picture's samples.
func (f *File) Decode(picture int) (*bands.Image, error) {
	first := f.page(picture, 0)
	if first.bytes()*float64(f.channels) > maxBytes {
		return nil, fmt.Errorf("its samples are over the limit of %d GiB", maxBytes>>30)
	}
	m, err := first.decode()
	if err != nil || f.channels == 1 {
		return m, err
	}
	_, m.Layout = f.Describe(picture)
	m.Palette = f.tints
	for channel := 1; channel < f.channels; channel++ {
		more, err := f.page(picture, channel).readBands()
		if err != nil {
			return nil, err
		}
		m.Bands = append(m.Bands, more[0])
	}
	return m, nil
}

// WriteCoded adds every page's size and stored blocks to a digest, and none of the metadata.
func (f *File) WriteCoded(digest hash.Hash) error {
	written := 0
	for _, p := range f.pages {
		fmt.Fprintln(digest, p.size.X, p.size.Y, p.layout.Type)
		offsets, lengths := p.blockList()
		for n := range offsets.len() {
			stored, err := p.block(offsets, lengths, n)
			if err != nil {
				return err
			}
			// Blocks do not overlap, so together they are no longer than the file.
			if written += len(stored) + 1; uint64(written) > 2*p.Source.size {
				return errDamaged
			}
			digest.Write(stored)
		}
		if p.layout.Colours == bands.Indexed {
			digest.Write(p.field(tagColourMap).bytes)
		}
	}
	return nil
}
