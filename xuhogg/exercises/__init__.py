"""The exercises on Xu and Hogg's pedestrian tracker. Its modules hold the solutions."""

from labkit.course import Workbook

workbook = Workbook(__name__)
check = workbook.check
hint = workbook.hint
solution = workbook.solution
my_answers = workbook.my_answers
