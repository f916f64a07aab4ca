FROM python:3.14-slim

COPY . /src
RUN pip install --no-cache-dir --constraint /src/requirements.lock "/src[ocr,postgres]" \
    && rm -r /src \
    && useradd --create-home housecheck \
    && install -d -o housecheck -m 700 /data

USER housecheck
ENV HOUSECHECK_HOME=/data XDG_CACHE_HOME=/data/cache
VOLUME /data
EXPOSE 3000
ENTRYPOINT ["housecheck"]
CMD ["serve", "--host", "0.0.0.0", "--port", "3000"]
