package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
)

// Private returns an image with its pixels untouched, and of its metadata only
// what is needed to show them. A location can hide in Exif, XMP, IPTC, a
// thumbnail or an appended video, so whatever isn't known to be needed goes.
func Private(data []byte) []byte {
	stripped, _ := strip(data)
	return stripped
}

func strip(data []byte) (stripped []byte, orientation int) {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xd8")):
		return stripJPEG(data)
	case bytes.HasPrefix(data, []byte("\x89PNG")):
		return stripPNG(data)
	case bytes.HasPrefix(data, []byte("RIFF")):
		return stripWebP(data)
	case bytes.HasPrefix(data, []byte("GIF8")):
		return stripGIF(data), 0
	}
	return stripSVG(data), 0
}

// cutter takes pieces off the front of a file, and gives short ones where it is cut off.
type cutter struct{ rest []byte }

func (c *cutter) take(n int) []byte {
	piece := c.rest[:max(0, min(n, len(c.rest)))]
	c.rest = c.rest[len(piece):]
	return piece
}

const exifHeader = "Exif\x00\x00"

// orientationIn reads the one Exif tag that is kept.
func orientationIn(tiff []byte) int {
	if tiff = bytes.TrimPrefix(tiff, []byte(exifHeader)); len(tiff) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	c := cutter{tiff}
	c.take(int(order.Uint32(tiff[4:])))
	if count := c.take(2); len(count) == 2 {
		for range order.Uint16(count) {
			if entry := c.take(12); len(entry) == 12 && order.Uint16(entry) == 0x0112 {
				return int(order.Uint16(entry[8:]))
			}
		}
	}
	return 0
}

func exifOf(orientation int) []byte {
	return []byte{'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, byte(orientation), 0, 0, 0, 0, 0, 0}
}

func stripJPEG(data []byte) (out []byte, orientation int) {
	c := cutter{data}
	out = append(out, c.take(2)...)
	for len(c.rest) >= 2 {
		// Between segments, and within a scan, only FF and a marker means anything.
		if marker := c.rest[1]; c.rest[0] != 0xff || marker == 0 || marker == 0xff || 0xd0 <= marker && marker <= 0xd8 {
			out = append(out, c.take(1+max(0, bytes.IndexByte(c.rest[1:], 0xff)))...)
			continue
		}
		if c.rest[1] == 0xd9 || len(c.rest) < 4 {
			break
		}
		segment := c.take(2 + max(2, int(binary.BigEndian.Uint16(c.rest[2:]))))
		marker, content := segment[1], segment[4:]
		has := func(name string) bool { return bytes.HasPrefix(content, []byte(name)) }
		switch {
		case marker == 0xe1 && has(exifHeader) && orientation == 0:
			if orientation = orientationIn(content); orientation > 1 {
				exif := append([]byte(exifHeader), exifOf(orientation)...)
				out = append(append(out, 0xff, 0xe1, 0, byte(len(exif)+2)), exif...)
			}
		case marker < 0xe0, marker == 0xe0 && has("JFIF\x00"), marker == 0xe2 && has("ICC_PROFILE"), marker == 0xee && has("Adobe"):
			out = append(out, segment...)
		}
	}
	return append(out, 0xff, 0xd9), orientation
}

var pngChunks = []string{"IHDR", "PLTE", "IDAT", "IEND", "tRNS", "gAMA", "cHRM", "sRGB", "iCCP", "cICP", "sBIT", "bKGD", "pHYs", "acTL", "fcTL", "fdAT"}

func stripPNG(data []byte) (out []byte, orientation int) {
	c := cutter{data}
	out = append(out, c.take(8)...)
	for name := ""; len(c.rest) >= 12 && name != "IEND"; {
		chunk := c.take(12 + int(binary.BigEndian.Uint32(c.rest)))
		if name = string(chunk[4:8]); slices.Contains(pngChunks, name) {
			out = append(out, chunk...)
		} else if name == "eXIf" {
			orientation = orientationIn(chunk[8:])
			exif := append([]byte(name), exifOf(orientation)...)
			out = append(binary.BigEndian.AppendUint32(out, uint32(len(exif)-4)), exif...)
			out = binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(exif))
		}
	}
	return out, orientation
}

func stripWebP(data []byte) (out []byte, orientation int) {
	c := cutter{data}
	if out = append(out, c.take(12)...); len(out) < 12 {
		return out, 0
	}
	for len(c.rest) >= 8 {
		size := int(binary.LittleEndian.Uint32(c.rest[4:]))
		chunk := c.take(8 + size + size%2)
		switch name := string(chunk[:4]); name {
		case "VP8X":
			if out = append(out, chunk...); len(chunk) > 8 {
				out[len(out)-len(chunk)+8] &^= 0x04 // there is no XMP any more
			}
		case "VP8 ", "VP8L", "ALPH", "ANIM", "ANMF", "ICCP":
			out = append(out, chunk...)
		case "EXIF":
			orientation = orientationIn(chunk[8:])
			exif := exifOf(orientation)
			out = append(binary.LittleEndian.AppendUint32(append(out, name...), uint32(len(exif))), exif...)
		}
	}
	binary.LittleEndian.PutUint32(out[4:], uint32(len(out)-8))
	return out, orientation
}

func stripGIF(data []byte) (out []byte) {
	c := cutter{data}
	// withColours takes a descriptor, and the table of colours that its flags announce.
	withColours := func(size, flagsAt int) {
		if len(c.rest) > flagsAt && c.rest[flagsAt]&0x80 != 0 {
			size += 6 << (c.rest[flagsAt] & 7)
		}
		out = append(out, c.take(size)...)
	}
	blocks := func(lead int) []byte {
		from := c.rest
		for c.take(lead); len(c.rest) > 0 && len(c.take(1+int(c.rest[0]))) > 1; {
			continue
		}
		return from[:len(from)-len(c.rest)]
	}
	for withColours(13, 10); len(c.rest) > 1 && (c.rest[0] == ',' || c.rest[0] == '!'); {
		if c.rest[0] == ',' {
			withColours(10, 9)
			out = append(out, blocks(1)...)
		} else if extension := blocks(2); extension[1] == 0xf9 || bytes.HasPrefix(extension[2:], []byte("\x0bNETSCAPE")) {
			out = append(out, extension...)
		}
	}
	return append(out, ';')
}

func stripSVG(data []byte) []byte {
	before, rest, found := bytes.Cut(data, []byte("<metadata"))
	if _, after, closed := bytes.Cut(rest, []byte("</metadata>")); found && closed {
		return slices.Concat(before, after)
	}
	return data
}
