# Grading and marking on any laptop: see docs/laptops.md.
FROM debian:13-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends libseccomp2 python3-venv tini tzdata \
    && rm -rf /var/lib/apt/lists/*

# The libraries come first, so that a change to the course does not fetch them again.
COPY binder/requirements.txt /source/binder/
RUN python3 -m venv /opt/reglab \
    && grep '==' /source/binder/requirements.txt > /source/pins.txt \
    && /opt/reglab/bin/pip install --no-cache-dir --requirement /source/pins.txt

COPY . /source
RUN /opt/reglab/bin/pip install --no-cache-dir --no-deps /source \
    && rm -rf /source \
    && install --directory --mode 1777 /home/ta \
    && /opt/reglab/bin/python -I -m reglab.staff.make_jail /jail

ENV PATH=/opt/reglab/bin:$PATH HOME=/home/ta LANG=C.UTF-8 TMPDIR=/jail/runs
WORKDIR /work
ENTRYPOINT ["tini", "--", "python", "-I", "-m", "reglab.staff.container"]
CMD ["--help"]
