// Package picture checks images and removes what they say about where they were taken.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // the formats that image.Decode is to know
	_ "image/jpeg"
	_ "image/png"
	"strings"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	_ "golang.org/x/image/webp" // and this one

	"billet/model"
)

// MaxPixels bounds the memory that decoding takes.
const MaxPixels = 50_000_000

// SVG is the type of a drawing, which a post may have but an album may not.
const SVG = "svg"

// Check returns an image's type, as an extension, reading only its header.
func Check(data []byte) (kind string, err error) {
	if len(data) > model.MaxFileBytes {
		return "", fmt.Errorf("the image is over the limit of %d MiB", model.MaxFileBytes>>20)
	}
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case errors.Is(err, image.ErrFormat) && bytes.Contains(data[:min(len(data), 2048)], []byte("<svg")):
		return SVG, nil
	case errors.Is(err, image.ErrFormat):
		return "", errors.New("the file is no JPEG, PNG, GIF or WebP image")
	case err != nil:
		return "", fmt.Errorf("the image is damaged: %w", err)
	case config.Width*config.Height > MaxPixels:
		const reason = "the image has %d by %d pixels, and the limit is %d million"
		return "", fmt.Errorf(reason, config.Width, config.Height, MaxPixels/1_000_000)
	}
	return strings.Replace(format, "jpeg", "jpg", 1), nil
}

// Upright decodes an image, turned as its camera meant, and shrunk to fit a square.
func Upright(data []byte, side int) (image.Image, error) {
	if _, err := Check(data); err != nil {
		return nil, err
	}
	source, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the image can't be shown: %w", err)
	}
	_, orientation := strip(data)
	size := source.Bounds().Size()
	scale := min(1, float64(side)/float64(max(size.X, size.Y, 1)))
	w := max(1, int(float64(size.X)*scale))
	h := max(1, int(float64(size.Y)*scale))
	x := float64(w)
	y := float64(h)
	// For each Exif orientation, the matrix that turns or mirrors the image upright.
	turn := map[int]f64.Aff3{
		2: {-1, 0, x, 0, 1, 0}, 3: {-1, 0, x, 0, -1, y}, 4: {1, 0, 0, 0, -1, y},
		5: {0, 1, 0, 1, 0, 0}, 6: {0, -1, y, 1, 0, 0}, 7: {0, -1, y, -1, 0, x}, 8: {0, 1, 0, -1, 0, x},
	}
	small := image.NewRGBA(image.Rect(0, 0, w, h))
	draw.ApproxBiLinear.Scale(small, small.Rect, source, source.Bounds(), draw.Src, nil)
	matrix, turned := turn[orientation]
	if !turned {
		return small, nil
	}
	if orientation >= 5 {
		w, h = h, w
	}
	upright := image.NewRGBA(image.Rect(0, 0, w, h))
	draw.NearestNeighbor.Transform(upright, matrix, small, small.Rect, draw.Src, nil)
	return upright, nil
}
