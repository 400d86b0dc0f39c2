package imagefile

import (
	"image"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"labeler/internal/imagefile/heiffile"
	"labeler/internal/imagefile/hevc"
)

// heicView is an area of a HEIC image, in which each pixel is the mean of a square of side by.
type heicView struct {
	area   image.Rectangle
	by     int
	pixels *image.NRGBA
}

func newHEICView(area image.Rectangle, by int) heicView {
	return heicView{area, by, image.NewNRGBA(image.Rectangle{Max: reducedSize(area.Size(), image.Pt(by, by))})}
}

func reducedSize(size, by image.Point) image.Point {
	return image.Pt((size.X+by.X-1)/by.X, (size.Y+by.Y-1)/by.Y)
}

// leastUnfiltered is the reduction from which HEVC's loop filters make no visible difference.
const leastUnfiltered = 4

var hevcDecoders = sync.Pool{New: func() any { return new(hevc.Decoder) }}

// paintHEIC fills the views from the tiles that they touch. With lumaOnly, they are grey and have the stored levels.
func paintHEIC(img heiffile.Image, lumaOnly bool, views ...heicView) error {
	var touched []heiffile.Tile
	var cover image.Rectangle
	for _, tile := range img.Tiles {
		if slices.ContainsFunc(views, func(v heicView) bool { return v.area.Overlaps(tile.Area) }) {
			touched = append(touched, tile)
			cover = cover.Union(tile.Area)
		}
	}
	if err := checkSize(cover.Size()); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, tile := range touched {
		group.Go(func() (err error) {
			defer recoverDamaged(&err)
			return paintTile(tile, img.Video, lumaOnly, views)
		})
	}
	return group.Wait()
}

func paintTile(tile heiffile.Tile, named *heiffile.VideoColours, lumaOnly bool, views []heicView) error {
	units, err := tile.Units()
	if err != nil {
		return err
	}
	decoder, _ := hevcDecoders.Get().(*hevc.Decoder)
	defer hevcDecoders.Put(decoder)
	picture, err := decoder.Decode(units, tile.Area.Size())
	if err != nil {
		return err
	}
	// What the file says of the colours overrides what the tile does.
	if named != nil {
		picture.Colours = hevc.Colours{Matrix: named.Matrix, HasMatrix: true, FullRange: named.FullRange}
	}
	if lumaOnly {
		picture.Planes = picture.Planes[:1]
		picture.Colours = hevc.Colours{FullRange: true}
	}
	var sharp []heicView
	var areas []image.Rectangle
	for _, view := range views {
		switch {
		case !view.area.Overlaps(tile.Area):
		case view.by >= leastUnfiltered:
			view.paint(picture, tile.Area)
		default:
			sharp = append(sharp, view)
			areas = append(areas, view.area.Sub(tile.Area.Min))
		}
	}
	picture.Filter(areas)
	for _, view := range sharp {
		view.paint(picture, tile.Area)
	}
	return nil
}

// paint draws what it shows of a picture that fills place.
func (v heicView) paint(picture *hevc.Picture, place image.Rectangle) {
	shared := v.area.Intersect(place)
	part := shared.Sub(place.Min)
	// Chroma is shared by pairs of pixels, so the conversion starts at an even one.
	extra := image.Pt(part.Min.X%2, part.Min.Y%2)
	part.Min = part.Min.Sub(extra)
	rgb := heicColours(picture, part, v.by)
	corner := shared.Min.Sub(v.area.Min).Div(v.by)
	for y := range rgb.Rect.Dy() - extra.Y {
		copy(row(v.pixels, corner.Y+y)[4*corner.X:], row(rgb, y+extra.Y)[4*extra.X:])
	}
}
