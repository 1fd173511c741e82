"""Draw the README's animation again: python book/_tools/front_picture.py"""

from pathlib import Path

import numpy as np
from imageio_ffmpeg import write_frames

import marvin
from labkit.drawing import PALETTE, draw_box
from marvin.robot.room import film
from marvin.supervised import follow
from xuhogg.storage import load_model
from xuhogg.synthetic import Film, Light, crossing
from xuhogg.tracking import DEFAULT_MODEL
from xuhogg.tracking.overlay import draw_people
from xuhogg.tracking.stream import track

scene = crossing()
clean = Film(scene.walkers, light=Light(noise=0), pillars=scene.pillars)  # noise makes a GIF large
walkers = track(scene, load_model(DEFAULT_MODEL), scene.fps)
heads = follow(marvin.Tracker(), *film(len(scene), fps=scene.fps, width=320), teach=False)
pictures = []
for yard, people, result in zip(clean, walkers, heads):
    draw_people(yard, people)
    head, room = result.head, result.frame
    draw_box(room, *head.box, PALETTE[0])
    pictures.append(np.hstack([yard, room]))

# One palette for all frames lets the GIF store only what changes.
palette = "split[a][b];[a]palettegen=stats_mode=diff[p];[b][p]paletteuse=dither=none"
path = Path(__file__).parents[1] / "trackers.gif"
options = {"codec": "gif", "pix_fmt_out": "pal8", "output_params": ["-vf", palette]}
gif = write_frames(path, pictures[0].shape[1::-1], fps=6, **options)
for picture in [None, *pictures[24:80:2]]:
    gif.send(picture)
gif.close()
