package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"
)

const secret = "GPS 48.85N 2.35E"

// samples are a picture in each format, white but for a black top left corner,
// with a location in it and, where the format can say so, lying on its side.
func samples() map[string][]byte {
	picture := image.NewPaletted(image.Rect(0, 0, 32, 16), color.Palette{color.White, color.Black})
	for i := range 64 {
		picture.SetColorIndex(i%8, i/8, 1)
	}
	var j, p, g bytes.Buffer
	_, _, _ = jpeg.Encode(&j, picture, nil), png.Encode(&p, picture), gif.Encode(&g, picture, nil)
	exif := append(exifOf(6), secret...)
	segment := func(marker byte, content string) []byte {
		return append([]byte{0xff, marker, 0, byte(len(content) + 2)}, content...)
	}
	chunk := func(content string) []byte {
		length := binary.BigEndian.AppendUint32(nil, uint32(len(content)-4))
		return binary.BigEndian.AppendUint32(append(length, content...), crc32.ChecksumIEEE([]byte(content)))
	}
	return map[string][]byte{
		"jpg": slices.Concat(
			j.Bytes()[:2],
			segment(0xe1, exifHeader+string(exif)),
			segment(0xe1, "XMP"+secret),
			segment(0xfe, secret),
			j.Bytes()[2:],
			[]byte(secret),
		),
		"png": slices.Concat(
			p.Bytes()[:33],
			chunk("eXIf"+string(exif)),
			chunk("iTXt"+secret),
			p.Bytes()[33:],
			[]byte(secret),
		),
		"gif": slices.Concat(g.Bytes()[:g.Len()-1], []byte("!\xfe\x10"+secret+"\x00;")),
		// One pixel, without loss.
		"webp": []byte("RIFF\x5e\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x0c\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
			"VP8L\x0d\x00\x00\x00\x2f\x00\x00\x00\x10\x07\x10\x11\x11\x88\x88\xfe\x07\x00" +
			"EXIF\x2a\x00\x00\x00" + string(exif)),
	}
}

func TestAPrivateImageHasNoLocationAndIsUpright(t *testing.T) {
	for want, data := range samples() {
		private := Private(data)
		kind, err := Check(private)
		if err != nil || kind != want || bytes.Contains(private, []byte(secret)) {
			t.Fatalf("%s: got %s, %v, %q", want, kind, err, private)
		}
		upright, err := Upright(private, 100)
		if err != nil {
			t.Fatalf("%s: %v", kind, err)
		}
		if kind == "jpg" || kind == "png" {
			topRight, _, _, _ := upright.At(13, 2).RGBA()
			if upright.Bounds().Size() != image.Pt(16, 32) || topRight > 0x2000 {
				t.Errorf("%s: got %v, with %x at the top right", kind, upright.Bounds(), topRight)
			}
		}
	}
}

func TestAHugeImageIsRefusedByItsHeader(t *testing.T) {
	_, err := Upright([]byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"), 100)
	if err == nil || !strings.Contains(err.Error(), "65535 by 65535") {
		t.Errorf("got %v", err)
	}
}

func FuzzStripping(f *testing.F) {
	for _, data := range samples() {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if private := Private(data); len(private) > 4*len(data)+64 {
			t.Errorf("%d bytes became %d", len(data), len(private))
		}
	})
}
