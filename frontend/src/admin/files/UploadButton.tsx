import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { ApiError, HEADERS, refusal, UNREACHABLE, type Schemas } from "../../api/client";
import { percent } from "../ui/format";

type Stored = Schemas["FileOut"];

/** Unlike `fetch`, XMLHttpRequest tells how far an upload has come. */
function upload(file: File, onProgress: (share: number) => void): Promise<Stored> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `/api/v1/files?name=${encodeURIComponent(file.name)}`);
    const headers = { ...HEADERS, "Content-Type": "application/octet-stream" };
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onerror = () => reject(new ApiError(0, UNREACHABLE));
    request.onload = () =>
      request.status === 201
        ? resolve(request.response as Stored)
        : reject(refusal(request.status, request.response));
    request.send(file);
  });
}

interface UploadButtonProps {
  multiple?: boolean;
  onUpload?: (file: Stored) => void;
}

export function UploadButton({ multiple, onUpload }: UploadButtonProps) {
  const [progress, setProgress] = useState(0);
  const send = useMutation({
    async mutationFn(files: File[]) {
      const stored = [];
      for (const file of files) stored.push(await upload(file, setProgress));
      return stored;
    },
    onSuccess: (stored) => stored.forEach((file) => onUpload?.(file)),
  });
  return (
    <>
      <label className={multiple ? "button primary upload" : "button upload"}>
        {send.isPending ? `Uploading: ${percent(progress)}` : multiple ? "Upload files" : "Upload"}
        <input
          type="file"
          multiple={multiple}
          disabled={send.isPending}
          onChange={({ target }) => {
            send.mutate([...(target.files ?? [])]);
            // So that the same file can be chosen again once it is corrected.
            target.value = "";
          }}
        />
      </label>
      {send.error && (
        <p className="problem" role="alert">
          {send.error.message}
        </p>
      )}
    </>
  );
}
