import { useQuery } from "@tanstack/react-query";
import { fileQuery } from "./queries";

export function FileName({ id }: { id: string }) {
  const { data, error } = useQuery(fileQuery(id));
  return error ? "A file that is deleted, or not yours" : (data?.name ?? "…");
}
